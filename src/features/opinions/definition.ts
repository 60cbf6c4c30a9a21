import { unique } from '../../base/collections';
import { fingerprint } from '../../base/hash';
import { memoByObject } from '../../base/memo';
import { asArray, asObject, asString, asStrings } from '../../base/values';
import { shortened } from '../../base/wording';
import type { Choice } from '../../report/item';

const KEY_LENGTH = 12;
/** In characters. The end of a long description is kept, since that is where guidance tends to be. */
const LONGEST = { description: 6_000, parameter: 160 } as const;

function squeezed(text: string): string {
  return text.normalize().replace(/\s+/g, ' ').trim();
}

function parametersOf({ inputSchema }: Choice): [name: string, text: string][] {
  return Object.entries(asObject(inputSchema?.properties)).map(([name, schema]) => {
    const { type, enum: values, description } = asObject(schema);
    const kinds = values ? asArray(values).map((value) => JSON.stringify(value)) : asStrings(type);
    return [name, [kinds.join('|'), squeezed(asString(description) ?? '')].filter(Boolean).join(': ')];
  });
}

/** Names what a model reads of a definition, whatever its path, client, line ends or server's name. */
export const keyOf = memoByObject((choice: Choice): string => {
  const parameters = parametersOf(choice).sort(([a], [b]) => (a < b ? -1 : 1));
  return fingerprint([choice.kind, choice.name, squeezed(choice.description), parameters]).slice(0, KEY_LENGTH);
});

/** All that is sent of a definition. As one line of JSON, no text in it can end the fence around it. */
export function definitionLine(choice: Choice, longest: number = LONGEST.description): string {
  const whole = squeezed(choice.description);
  const description = whole.length > longest ? `${whole.slice(0, longest / 2)} … ${whole.slice(-longest / 2)}` : whole;
  const parameters = parametersOf(choice).map(([name, text]) => [name, shortened(text, LONGEST.parameter)] as const);
  return JSON.stringify({
    item: choice.subject,
    kind: choice.kind,
    description,
    ...(parameters.length > 0 && { parameters: Object.fromEntries(parameters) }),
  });
}

/** The words of a definition that a model's text may quote as names. */
export function identifiersOf({ subject, description, inputSchema }: Choice): string[] {
  return unique(`${subject} ${description} ${JSON.stringify(inputSchema ?? {})}`.match(/[\w-]+/g) ?? []);
}

export function canBeRivals(a: { readonly kind: string }, b: { readonly kind: string }): boolean {
  return a !== b && (a.kind === 'tool') === (b.kind === 'tool');
}
