import { groupBy, unique } from '../../base/collections';
import { memoByObject } from '../../base/memo';
import type { Choice } from '../../report/item';
import type { Rivalry } from './rivalry';
import { candidatesOf } from './tool/candidates';
import { compare } from './tool/compare';
import { type Job, jobOf } from './tool/job';
import { serverOf } from './tool/server';
import { stem, wordsOf, wordsOfName } from './tool/terms';

/** A crowd of copies is reported as a chain, not as every pair. */
const MOST_EARLIER_RIVALS = 6;

/** Pairs of tools that do the same thing to the same object in the same product. */
export function toolRivals(tools: readonly Choice[]): Rivalry[] {
  const servers = new Map(
    [...groupBy(tools, ({ group }) => group)].map(([group, members]) => [group, serverOf(group, members)]),
  );
  const jobs = tools.flatMap((tool) => {
    const server = servers.get(tool.group);
    return server ? jobOf(tool, server) : [];
  });
  const rivalries: Rivalry[] = [];
  for (const [job, candidates] of candidatesOf(jobs)) {
    const limit = rivalries.length + MOST_EARLIER_RIVALS;
    for (const earlier of candidates) {
      const verdict = compare(earlier, job);
      if (verdict)
        rivalries.push({
          a: earlier.tool,
          b: job.tool,
          isSure: true,
          reason: `both are about ${sharedTerms(earlier, job).join(', ')}`,
          interchangeable: verdict === 'same',
        });
      if (rivalries.length === limit) break;
    }
  }
  return rivalries;
}

const stemsOf = memoByObject(
  ({ name, description }: Choice): ReadonlySet<string> =>
    new Set([...wordsOfName(name), ...wordsOf(description)].map(stem)),
);

/** Synonyms make tools rivals too, but only a word that both use can be quoted of both. */
function sharedTerms(a: Job, b: Job): string[] {
  const terms = unique([...a.objects, ...b.objects, ...a.claim.keys()]);
  const isInBoth = (word: string): boolean => [a, b].every(({ tool }) => stemsOf(tool).has(stem(word)));
  return terms.flatMap((term) => {
    const [ofA, ofB] = [a.claim.get(term), b.claim.get(term)];
    return ofA && ofB ? ([ofA, ofB].find(isInBoth) ?? []) : [];
  });
}
