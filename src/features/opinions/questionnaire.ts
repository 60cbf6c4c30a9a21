import * as v from 'valibot';
import { unique, uniqueBy } from '../../base/collections';
import { InputError } from '../../base/errors';
import { fingerprint } from '../../base/hash';
import { listOf, plural, shortened } from '../../base/wording';
import { objectsWith, plainLine } from '../models/replyText';
import type { Stored } from './inquiry';
import { judgeSchema } from './store';

const MOST_FAULTS = 3;
const MOST_NOTES = 12;

/** Puts each piece whole into the first part that has room. With `inOrder`, only the last part is tried. */
export function packed<T>(
  pieces: Iterable<readonly T[]>,
  fits: (part: readonly T[]) => boolean,
  inOrder = false,
): T[][] {
  const parts: T[][] = [];
  for (const piece of pieces) {
    const roomy = (inOrder ? parts.slice(-1) : parts).find((part) => fits([...part, ...piece]));
    if (roomy) roomy.push(...piece);
    else if (piece.length > 0) parts.push([...piece]);
  }
  return parts;
}

/** A reply echoes it, and so proves which text it is about. */
export function partId(shown: readonly unknown[]): string {
  return fingerprint(shown).slice(0, 10);
}

/** One text for each part, or one for all. Each needs no other context. */
export function questionTexts<Part extends { readonly id: string }>(
  parts: readonly Part[],
  asOneText: boolean,
  opening: readonly string[],
  paragraphsOf: (part: Part) => string[],
): string[] {
  return (asOneText ? [parts] : parts.map((part) => [part])).map((some) => {
    const body = some.flatMap((part) => [`## Part "${part.id}"`, ...paragraphsOf(part)]);
    const ids = some.map(({ id }) => `"${id}"`).join(', ');
    return [...opening, ...body, `Now reply, with one JSON object for each of these parts: ${ids}.\n`].join('\n\n');
  });
}

/** No line may start with a backtick, or it could end the fence. */
export function fenced(language: string, lines: readonly string[]): string {
  return [`\`\`\`${language}`, ...lines, '```'].join('\n');
}

/** A model's own words, for a note. */
export function quoted(words: readonly string[]): string {
  return listOf(words.map((word) => `"${shortened(plainLine(word), 60)}"`));
}

/** What a reply says about one part. What several parts have `found` counts once. */
export interface PartVerdicts {
  readonly judged: readonly unknown[];
  readonly found: readonly unknown[];
  readonly notes: readonly string[];
}

interface Reading<Part, Answer> {
  readonly parts: readonly Part[];
  /** What the parts hold, such as `definitions`. */
  readonly about: string;
  readonly schema: v.GenericSchema<unknown, Answer>;
}

/** The last answer to each part in a reply, and the account of storing them. `verdictsOf` may say why one is of no use. */
export function readReply<
  Part extends { id: string },
  Answer extends { model?: string | null },
  Verdicts extends PartVerdicts,
>(
  { reply, origin, model }: { readonly reply: string; readonly origin: string; readonly model?: string },
  { parts, about, schema }: Reading<Part, Answer>,
  verdictsOf: (part: Part, answer: Answer, judge: string) => Verdicts | string,
): { verdicts: Verdicts[]; stored: Stored } {
  const objects = uniqueBy(objectsWith('part', reply).toReversed(), ({ part }) => part);
  const outcomes = objects
    .filter(({ part }) => part !== 'example')
    .map((object): Verdicts | string => {
      const label = `part ${shortened(JSON.stringify(object.part), 24)}`;
      const part = parts.find(({ id }) => id === object.part);
      if (!part) return `${label} is not about the ${about} as they are now, so ask the questions again`;
      const parsed = v.safeParse(schema, object, { abortEarly: true });
      if (!parsed.success)
        return `in ${label}, "${shortened(v.getDotPath(parsed.issues[0]) ?? '', 80)}" is missing or of the wrong type`;
      const judge = v.parse(judgeSchema, model ?? parsed.output.model ?? '') || 'a model';
      const verdicts = verdictsOf(part, parsed.output, judge);
      return typeof verdicts === 'string' ? `${label} ${verdicts}` : verdicts;
    });
  const faults = outcomes.filter((outcome) => typeof outcome === 'string');
  const usable = outcomes.filter((outcome) => typeof outcome !== 'string');
  const cause = faults[0] ?? 'it holds no complete JSON object with a "part"';
  if (usable.length === 0) throw new InputError(`${origin}: ${cause}; nothing was stored`);
  const notes = unique([...faults.slice(0, MOST_FAULTS), ...usable.flatMap((each) => each.notes)]);
  const more = notes.length > MOST_NOTES ? [`and ${plural(notes.length - MOST_NOTES, 'more note')}`] : [];
  const stored = {
    judged: usable.flatMap(({ judged }) => judged).length,
    found: unique(usable.flatMap(({ found }) => found)).length,
    notes: [...notes.slice(0, MOST_NOTES), ...more].map((note) => `${origin}: ${note}`),
  };
  return { verdicts: usable, stored };
}
