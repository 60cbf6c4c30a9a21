import type { Analysis } from '../../analysis/analysis';
import { InputError } from '../../base/errors';
import { plural } from '../../base/wording';
import type { Replier } from '../models/replier';
import { storeReply, type Stored } from './answers';
import type { OpenPart } from './parts';
import { questionsText } from './questions';
import { STORE_FILE } from './store';

/** One request for each part. Each reply is stored as it arrives, so a failure loses none of the earlier ones. */
export async function askParts(
  analysis: Analysis,
  parts: readonly OpenPart[],
  replier: Replier,
  signal: AbortSignal,
): Promise<Stored> {
  let total: Stored = { items: 0, rivals: 0, notes: [] };
  for (const part of parts) {
    try {
      const reply = await replier.reply(questionsText([part]), signal);
      const { items, rivals, notes } = storeReply(
        analysis,
        [part],
        reply,
        `the reply of ${replier.destination}`,
        replier.model,
      );
      total = { items: total.items + items, rivals: total.rivals + rivals, notes: [...total.notes, ...notes] };
    } catch (error) {
      if (!(error instanceof InputError) || total.items === 0) throw error;
      throw new InputError(`${error.message} (the earlier answers on ${plural(total.items, 'description')} are kept)`);
    }
  }
  return total;
}

export function askedCount(parts: readonly OpenPart[]): string {
  return plural(parts.flatMap(({ asked }) => asked).length, 'description');
}

export function storedLine({ items, rivals }: Stored, open: readonly OpenPart[]): string {
  const rest = open.length > 0 ? `; still to judge: ${askedCount(open)}` : '';
  return `the second opinion on ${plural(items, 'description')} and ${plural(rivals, 'confusable pair')} is in ${STORE_FILE}${rest}`;
}
