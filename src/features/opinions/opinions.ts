import { groupBy, uniqueBy } from '../../base/collections';
import { InputError } from '../../base/errors';
import { memoByKey } from '../../base/memo';
import type { Host } from '../../files/host';
import type { FileTree } from '../../files/tree';
import type { GuidanceVerdict, Opinions, Rivalry } from '../../lint/opinions';
import type { ProjectFile } from '../../project/projectFile';
import type { Choice } from '../../report/item';
import { plainLine } from '../models/replyText';
import { canBeRivals, keyOf } from './definition';
import { joined, OPINIONS, type Store } from './store';

const LONGEST_SENTENCE = 400;

/** A broken store has its own finding, and gives no opinions. With a host, its user's personal verdicts join in. */
export function storedOpinions(
  tree: FileTree,
  project: ProjectFile,
  choices: readonly Choice[],
  host?: Host,
): Opinions | undefined {
  const store = OPINIONS.tryRead(tree, project);
  if (store instanceof InputError) return undefined;
  // Where the tree reaches the cache, reading through it lets the editor's watcher see new verdicts.
  const personal = host && OPINIONS.personal(host, project, tree.kind(host.home) ? tree : undefined);
  const both = personal?.readings.length ? (store ? joined(store, personal) : personal) : store;
  return both && opinionsOf(both, choices);
}

export function opinionsOf(store: Store, choices: readonly Choice[]): Opinions {
  const items = new Map(store.items.map((item) => [item.key, item]));
  const names = new Set(choices.map(({ name }) => name));
  const wereCompared = comparisonsIn(store.readings);
  return {
    rivalries: rivalriesOf(store, choices),
    hasCompared: (a, b) => wereCompared(keyOf(a), keyOf(b)),
    guidanceOf(choice): GuidanceVerdict | undefined {
      const item = items.get(keyOf(choice));
      if (!item) return undefined;
      const holds = (item.names ?? []).every((name) => names.has(name));
      const sentence = holds ? usableSentence(item.sentence) : undefined;
      return { judge: item.judge, saysWhenNot: item.saysWhenNot, sentence };
    },
  };
}

/** One that fits any string literal. Shortening or mending it would change what it says. */
export function usableSentence(written: string | null | undefined): string | undefined {
  const sentence = plainLine(written ?? '');
  return /\p{L}/u.test(sentence) && sentence.length <= LONGEST_SENTENCE && !sentence.includes('\\')
    ? sentence
    : undefined;
}

export function comparisonsIn(readings: Store['readings']): (a: string, b: string) => boolean {
  const lists = readings.map(({ asked, context }) => ({
    asked: new Set(asked.split(' ')),
    read: groupBy(`${asked} ${context}`.split(' '), (key) => key),
  }));
  const askedIn = memoByKey((key) => lists.filter(({ asked }) => asked.has(key)));
  // Two copies of one definition share a key, and were compared only where it was read twice.
  const isCompared = (a: string, b: string): boolean =>
    askedIn(a).some(({ read }) => (read.get(b)?.length ?? 0) > (a === b ? 1 : 0));
  return (a, b) => isCompared(a, b) || isCompared(b, a);
}

function rivalriesOf({ rivals }: Store, choices: readonly Choice[]): Rivalry[] {
  const byKey = groupBy(choices.entries(), ([, choice]) => keyOf(choice));
  const pairs = rivals.flatMap(({ a, b, same, reason, judge }) =>
    (byKey.get(a) ?? []).flatMap((one) =>
      (byKey.get(b) ?? []).map((other) => {
        const [[first, a], [second, b]] = one[0] < other[0] ? [one, other] : [other, one];
        return { place: first * choices.length + second, a, b, isSure: true, reason, interchangeable: same, judge };
      }),
    ),
  );
  return uniqueBy(pairs, ({ place }) => place)
    .filter(({ a, b }) => canBeRivals(a, b))
    .sort((one, other) => one.place - other.place)
    .map(({ place: _, ...rivalry }) => rivalry);
}
