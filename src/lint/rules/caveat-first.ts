import { ruleOfEach } from './shared/faults';

const LABEL =
  /^(?:important|warning|caution|note|attention|critical|beware|importante|advertencia|aviso|atención|nota|注意|警告|重要)[*_\]]{0,2} ?[:!：]/iu;
const PROHIBITION =
  /^(?:(?:do not|don['’]t|never) (?:use|call|run|invoke)|(?:no|nunca) (?:lo |la )?(?:uses?|usar|llames?))\b/i;
/** A label may only stress when to use the thing, which is a fine way to open. */
const PURPOSE = /^[\s*_]*(?:always |you must )?(?:use|invoke|usa|usar)\b/i;

export const caveatFirst = ruleOfEach({
  id: 'caveat-first',
  faultOf: ({ description }) =>
    opensWithCaveat(description)
      ? 'opens with a caveat. Say what it does first: the opening is what survives a cut listing'
      : undefined,
  ofSeveral: 'open with a caveat before saying what they do',
});

function opensWithCaveat(description: string): boolean {
  const opening = description.slice(0, 300).replace(/^\P{L}+/u, '');
  const label = LABEL.exec(opening)?.[0];
  return label === undefined ? PROHIBITION.test(opening) : !PURPOSE.test(opening.slice(label.length));
}
