import * as v from 'valibot';
import { sum, unique, uniqueBy } from '../../base/collections';
import { InputError } from '../../base/errors';
import { plural, shortened } from '../../base/wording';
import type { Replier } from '../models/replier';
import { objectsWith } from '../models/replyText';
import { judgeSchema } from './store';

const UNNAMED_JUDGE = 'a model';
const MOST_FAULTS = 3;

export interface Terms {
  /** The command that takes the answers. */
  readonly command: 'lint' | 'plan';
  /** What is asked about, such as `description`. */
  readonly judged: string;
  /** What the answers single out, such as `confusable pair`. */
  readonly found: string;
  /** Where they are stored. */
  readonly file: string;
}

export interface Stored {
  readonly judged: number;
  readonly found: number;
  /** What was passed over, and why. */
  readonly notes: readonly string[];
}

/** The questions of one kind of second opinion, whichever way they reach a model. */
export interface Inquiry {
  readonly terms: Terms;
  /** How many things lack a verdict now. */
  open(): number;
  /** One text for each open part, or one for all of them. */
  questions(asOneText: boolean): string[];
  /** Stores the usable parts of a reply, and refuses one that has none. `origin` names it in that error. */
  store(reply: string, origin: string, model?: string): Stored | Promise<Stored>;
}

/** One request for each text. Each reply is stored as it arrives, so a failure loses none of the earlier ones. */
export async function askAll(
  inquiry: Inquiry,
  texts: readonly string[],
  replier: Replier,
  signal: AbortSignal,
): Promise<Stored> {
  const stored: Stored[] = [];
  for (const text of texts) {
    try {
      const { text: reply, model } = await replier.reply(text, signal);
      stored.push(await inquiry.store(reply, `the reply of ${replier.destination}`, model));
    } catch (error) {
      if (!(error instanceof InputError) || stored.length === 0) throw error;
      const kept = plural(totalOf(stored).judged, inquiry.terms.judged);
      throw new InputError(`${error.message} (the earlier answers on ${kept} are kept)`);
    }
  }
  return totalOf(stored);
}

function totalOf(stored: readonly Stored[]): Stored {
  return {
    judged: sum(stored.map(({ judged }) => judged)),
    found: sum(stored.map(({ found }) => found)),
    notes: stored.flatMap(({ notes }) => notes),
  };
}

interface Reading<Part, Answer> {
  readonly parts: readonly Part[];
  readonly schema: v.GenericSchema<unknown, Answer>;
  /** What the parts hold, such as `definitions`. */
  readonly about: string;
}

/** The last answer to each part in a reply. `verdictsOf` may give the reason why one is of no use. */
export function readReply<Part extends { id: string }, Answer extends { model?: string | null }, Verdicts>(
  { reply, origin, model }: { readonly reply: string; readonly origin: string; readonly model?: string },
  { parts, schema, about }: Reading<Part, Answer>,
  verdictsOf: (part: Part, answer: Answer, judge: string) => Verdicts | string,
): { usable: Verdicts[]; faults: string[] } {
  const usable: Verdicts[] = [];
  const faults: string[] = [];
  for (const object of uniqueBy(objectsWith('part', reply).toReversed(), ({ part }) => part)) {
    if (object.part === 'example') continue;
    const label = `part ${shortened(JSON.stringify(object.part), 24)}`;
    const part = parts.find(({ id }) => id === object.part);
    const parsed = v.safeParse(schema, object, { abortEarly: true });
    if (!part) faults.push(`${label} is not about the ${about} as they are now, so ask the questions again`);
    else if (!parsed.success)
      faults.push(
        `in ${label}, "${shortened(v.getDotPath(parsed.issues[0]) ?? '', 80)}" is missing or of the wrong type`,
      );
    else {
      const judge = v.parse(judgeSchema, model ?? parsed.output.model ?? '') || UNNAMED_JUDGE;
      const verdicts = verdictsOf(part, parsed.output, judge);
      if (typeof verdicts === 'string') faults.push(`${label} ${verdicts}`);
      else usable.push(verdicts);
    }
  }
  if (usable.length === 0)
    throw new InputError(
      `${origin}: ${faults[0] ?? 'it holds no complete JSON object with a "part"'}; nothing was stored`,
    );
  return { usable, faults: unique(faults).slice(0, MOST_FAULTS) };
}
