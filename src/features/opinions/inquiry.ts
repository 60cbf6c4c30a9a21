import { sum } from '../../base/collections';
import { InputError } from '../../base/errors';
import { plural } from '../../base/wording';
import { askInTurn, type Replier } from '../models/replier';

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
  const total = (field: 'judged' | 'found'): number => sum(stored.map((each) => each[field]));
  await askInTurn(texts, { signal }, async (question, { stop }) => {
    const { text, model } = await replier.reply(question, stop);
    stored.push(await inquiry.store(text, `the reply of ${replier.destination}`, model));
  }).catch((error: unknown) => {
    if (!(error instanceof InputError) || stored.length === 0) throw error;
    const kept = plural(total('judged'), inquiry.terms.judged);
    throw new InputError(`${error.message} (the earlier answers on ${kept} are kept)`);
  });
  return { judged: total('judged'), found: total('found'), notes: stored.flatMap(({ notes }) => notes) };
}
