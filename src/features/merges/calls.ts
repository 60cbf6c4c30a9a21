import { asArray, asObject, asStrings } from '../../base/values';
import { isIdentifier } from '../../lint/language/names';
import type { SentTool } from '../../tokens/counter';
import { extendsName, GENERAL, selectorValue } from './names';

/** The argument that makes a merged tool do an old tool's job. */
export interface Selection {
  readonly selector: string;
  readonly value: string;
}

/** How an old tool's call is made after a merge. */
export interface Call extends Selection {
  readonly subject: string;
  readonly from: string;
  readonly to: string;
  /** The new name of each old parameter. */
  readonly parameters: Readonly<Record<string, string>>;
  /** The new parameters that this choice needs. */
  readonly required: readonly string[];
}

const NAME = /[\w-]+(?:\.[\w-]+)*/g;

/** The old names that a text uses, which would name nothing after the merge. */
export function oldNamesIn(text: string, calls: readonly Call[]): string[] {
  const words = new Set(text.match(NAME));
  return calls.filter((call) => isGone(call) && words.has(call.from)).map(({ from }) => from);
}

export function withNewCalls(text: string, calls: readonly Call[]): string {
  return text.replace(NAME, (word) => {
    const call = calls.find((it) => it.from === word && isGone(it));
    return call ? `${call.to}(${call.selector}=${call.value})` : word;
  });
}

/** A name that is also a plain word cannot be told from that word. */
function isGone({ from, to }: Call): boolean {
  return from !== to && (isIdentifier(from) || /\p{Ll}\p{Lu}/u.test(from));
}

/** Recognises a merge that was really made: the tool's name and one value of its selector spell the old name. */
export function selectionFor(oldName: string, name: string, { inputSchema }: SentTool): Selection | undefined {
  if (!extendsName(oldName, name)) return undefined;
  const value = selectorValue(oldName, name);
  const [selector] =
    Object.entries(asObject(inputSchema.properties)).find(
      ([key, schema]) =>
        asArray(asObject(schema).enum).includes(value) &&
        (asStrings(inputSchema.required).includes(key) || asObject(schema).default === GENERAL),
    ) ?? [];
  return selector === undefined ? undefined : { selector, value };
}
