import { groupBy } from '../../base/collections';
import type { Choice } from '../../report/item';
import { mergeable, type Traits } from './traits';
import { twinsIn } from './twins';
import { SMALLEST, variantsIn } from './variants';

/** The tools that could be one tool with a parameter. No tool is in two families. */
export function familiesOf(
  tools: readonly Choice[],
  seeksVariants: (tool: Choice) => boolean = () => true,
): Choice[][] {
  // A schema that lists no properties leaves the parameters unknown.
  const known = tools.filter(({ inputSchema }) => inputSchema?.properties);
  const candidates = [...groupBy(known, ({ group }) => group).values()]
    .flatMap((server) => [...variantsIn(mergeable(server.filter(seeksVariants))), ...twinsIn(server)])
    .sort((a, b) => Number(b.isClose) - Number(a.isClose) || b.members.length - a.members.length);
  const taken = new Set<Traits>();
  return candidates.flatMap(({ members }) => {
    const family = members.filter((member) => !taken.has(member));
    // The others were compared with the first, so they are no family without it.
    if (family[0] !== members[0] || !isEnough(family)) return [];
    for (const member of family) taken.add(member);
    return [family.map(({ tool }) => tool)];
  });
}

/** A pair counts only where one name extends the other, and nothing is written. */
function isEnough(family: readonly Traits[]): boolean {
  const [first, second] = family;
  const isPair = first?.effect === 'reads' && first.words.every((word) => second?.words.includes(word));
  return family.length >= SMALLEST || (family.length === 2 && isPair);
}
