import type { Analysis } from '../../analysis/analysis';
import { groupBy } from '../../base/collections';
import { fingerprint } from '../../base/hash';
import { readIfPossible } from '../../files/tree';
import { parseFrontMatter } from '../../formats/frontMatter';
import { openRivalries } from '../../lint/rivals';
import { launchKey } from '../../mcp/launchKey';
import type { Choice } from '../../report/item';

/** Everything that defines a choice, but for its name. */
function definitionOf({ place, setup }: Analysis, choice: Choice): string {
  const { kind, group, description, inputSchema, source } = choice;
  const words = description
    .toLowerCase()
    .replace(/[.\s]+$/, '')
    .split(/\s+/);
  if (kind === 'tool') {
    const server = setup.servers.find(({ definition }) => definition.name === group);
    // One server on two databases has the same tools twice, and needs both. Any difference may be the one that matters.
    const { declared, launch, oauth } = server?.definition ?? {};
    const target = [declared && launchKey(declared), launch && launchKey(launch), oauth];
    return fingerprint([kind, words, inputSchema, target]);
  }
  const file = source && readIfPossible(place.tree, source.path);
  if (!file) return choice.subject;
  const { repaired, bodyStart } = parseFrontMatter(file);
  return fingerprint([kind, words, { ...repaired, name: '', description: '' }, file.text.slice(bodyStart).trim()]);
}

/**
 * For each choice that repeats another's definition, the one that stays: the team's, else one that cannot be turned off,
 * else the most used, else the larger server's. A pasted description proves nothing, so the names must mean the same.
 */
export function keepersOf(analysis: Analysis, usesOf: (choice: Choice) => number): Map<string, Choice> {
  const choices = analysis.items.flatMap(({ choice }) => choice ?? []);
  const sizes = groupBy(choices, ({ group }) => group);
  const rank = (choice: Choice): number =>
    choice.offSwitch
      ? usesOf(choice) * choices.length + (sizes.get(choice.group)?.length ?? 0)
      : Number.MAX_SAFE_INTEGER;
  const copies = [...groupBy(choices, ({ description }) => description.toLowerCase().replace(/[^\p{L}\p{N}]/gu, ''))]
    .flatMap(([text, group]) =>
      text && group.length > 1 ? [...groupBy(group, (one) => definitionOf(analysis, one)).values()] : [],
    )
    .filter(({ length }) => length > 1);
  const pairs = copies.length === 0 ? [] : openRivalries(analysis.lintInput());
  const alike = new Set(
    pairs
      .filter(({ interchangeable }) => interchangeable)
      .flatMap(({ a, b }) => [`${a.subject}\n${b.subject}`, `${b.subject}\n${a.subject}`]),
  );
  const reach = (choice: Choice): number => Number(analysis.sharing.ofChoice(choice) === 'shared');
  const keeperOf = new Map<string, Choice>();
  for (const group of copies) {
    const kept: Choice[] = [];
    for (const choice of group.toSorted((a, b) => reach(b) - reach(a) || rank(b) - rank(a))) {
      const keeper = kept.find(({ subject }) => alike.has(`${subject}\n${choice.subject}`));
      if (keeper) keeperOf.set(choice.subject, keeper);
      else kept.push(choice);
    }
  }
  return keeperOf;
}
