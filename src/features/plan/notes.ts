import type { Analysis } from '../../analysis/analysis';
import { sentFiles } from '../../analysis/repeats/sent';
import { unique } from '../../base/collections';
import { formatCount, formatShare } from '../../base/wording';
import type { Lever } from '../../clients/client';
import { generatedNote, generatorOf } from '../../formats/generators';
import { agentTokensOf } from '../../report/totals';

/** Names each file that is not UTF-8, and the source of each generated one that is sent or that a step would edit. */
export function uneditableNotes({ place, setup, items }: Analysis, levers: readonly Lever[]): string[] {
  const foreign = items.flatMap(({ scope, file }) =>
    scope === 'project' && file && (!file.validUtf8 || file.utf16Text !== undefined)
      ? `${setup.nameOf(file.path)} is not saved as UTF-8, so the plan cannot edit it. Save it as UTF-8, and plan again.`
      : [],
  );
  const edited = levers.flatMap(({ edits }) => edits.flatMap(({ type, path }) => (type === 'create' ? [] : path)));
  const generated = [...sentFiles(setup, items).map(({ realPath }) => realPath), ...edited].flatMap((path) => {
    const generator = generatorOf(place.tree, path);
    return generator ? generatedNote(generator, path, setup.nameOf) : [];
  });
  return unique([...foreign, ...generated]);
}

/** Says that the plan does not get under the line, and why. `after` has every step applied. */
export function shortfallOf(before: Analysis, after: Analysis): string[] {
  const { total, window, share, level, levels, clientLabel } = after.summary;
  if (level === 'ok') return [];
  const line = levels[level];
  const fixed = agentTokensOf(after.items);
  const hasSwitches = before.setup.levers.some(({ kind }) => kind === 'built-in');
  const cause =
    fixed >= line * window
      ? `${clientLabel}'s own prompt and tools alone take ${formatCount(fixed)}, and ` +
        (hasSwitches ? 'coding needs the tools that no step turns off.' : 'the plan has no switch left for them.')
      : 'Which of your files and servers can go as well is for you to judge.';
  return [
    `The plan cannot get under the ${level === 'over' ? 'limit' : 'warning level'} of ${formatShare(line)}: ` +
      `with every step, ${formatCount(total)} tokens remain, ${formatShare(share)} of the window of ${formatCount(window)}. ` +
      `${cause} A window of ${formatCount(Math.floor(total / line) + 1)} tokens or more would be enough.`,
  ];
}
