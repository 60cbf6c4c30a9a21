import type { Analysis } from '../../analysis/analysis';
import { groupBy } from '../../base/collections';
import { fingerprint } from '../../base/hash';
import { readIfPossible } from '../../files/tree';
import { parseFrontMatter } from '../../formats/frontMatter';
import { openRivalries } from '../../lint/rivals';
import type { Launch } from '../../mcp/definition';
import type { Choice } from '../../report/item';

const PROGRAM = /\.([cm]?[jt]s|py|json)$/;

/** What a server is pointed at. One server on two databases has the same tools twice, and needs both. */
function targetOf(launch: Launch | undefined): unknown {
  if (launch?.transport !== 'stdio') return launch && [launch.url, launch.headers];
  const args = launch.args.filter((word) => word !== '-y' && !PROGRAM.test(word));
  return [launch.env, args.map((word) => word.replace(/(?<=\w)@[\w.^~-]+$/, ''))];
}

/** Everything that defines a choice, but for its name. */
function definitionOf({ place, setup }: Analysis, choice: Choice): string {
  const { kind, group, description, inputSchema, source } = choice;
  const words = description.toLowerCase().match(/[\p{L}\p{N}]+/gu);
  if (kind === 'tool') {
    const server = setup.servers.find(({ definition }) => definition.name === group);
    return fingerprint([kind, words, inputSchema, targetOf(server?.definition.declared)]);
  }
  const file = source && readIfPossible(place.tree, source.path);
  if (!file) return choice.subject;
  const { repaired, bodyStart } = parseFrontMatter(file);
  return fingerprint([kind, words, { ...repaired, name: '', description: '' }, file.text.slice(bodyStart).trim()]);
}

/**
 * For each choice that repeats another's definition, the one that stays: one that cannot be turned off, else the most
 * used, else the larger server's. A pasted description proves nothing, so the names must mean the same as well.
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
  const keeperOf = new Map<string, Choice>();
  for (const group of copies) {
    const kept: Choice[] = [];
    for (const choice of group.toSorted((a, b) => rank(b) - rank(a))) {
      const keeper = kept.find(({ subject }) => alike.has(`${subject}\n${choice.subject}`));
      if (keeper) keeperOf.set(choice.subject, keeper);
      else kept.push(choice);
    }
  }
  return keeperOf;
}
