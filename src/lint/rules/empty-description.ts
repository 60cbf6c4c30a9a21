import { ruleOfEach } from './shared/faults';

const PLACEHOLDER = /^(?:todo|tbd|fixme|n\/a|none|null|undefined|(?:no )?description)?[\s.:…-]*$|^(?:TODO|FIXME):/;

export const emptyDescription = ruleOfEach({
  id: 'empty-description',
  faultOf: ({ description }) =>
    isEmpty(description) ? 'has no description, so a model has only its name to go by' : undefined,
  ofSeveral: 'have no description, so a model has only their names to go by',
});

export function isEmpty(description: string): boolean {
  const text = description.trim();
  // Only the capitals tell a note to oneself from a tool for to-do lists.
  return text.length < 80 && (PLACEHOLDER.test(text) || PLACEHOLDER.test(text.toLowerCase()));
}
