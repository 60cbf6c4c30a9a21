import { unique } from '../../base/collections';
import { InputError } from '../../base/errors';
import { listOf } from '../../base/wording';
import { familiesOf } from '../../lint/families';
import type { LintInput } from '../../lint/input';
import type { Choice } from '../../report/item';
import type { Counter } from '../../tokens/counter';
import { oldNamesIn } from './calls';
import { mergeOf, type Merge } from './merge';

export type { Merge };

/** Below this share, the saving does not repay rewriting the handlers. */
const LEAST_SAVING = 0.2;

export type Toolbox = Pick<LintInput, 'choices'> & Partial<Pick<LintInput, 'prose' | 'toolsInContext' | 'isDismissed'>>;

/** With no name, the merges worth making, the largest saving first. One name picks its own, and more are merged. */
export function mergesOf(toolbox: Toolbox, counter: Counter, names: readonly string[] = []): Merge[] {
  const tools = toolbox.choices.filter(({ kind }) => kind === 'tool');
  const named = unique(names.map((name) => toolNamed(name, tools)));
  const isChosen = named.length > 1;
  const servers = unique(named.map(({ group }) => group));
  const subjectsOf = (family: readonly Choice[]): string[] => family.map(({ subject }) => subject);
  const isWanted = (family: readonly Choice[]): boolean => !toolbox.isDismissed?.('tool-family', subjectsOf(family));
  const families = isChosen ? [named] : familiesOf(tools).filter(isWanted);
  // An agent's own tools may be spread over files, but one server cannot take over another's.
  if (servers.length > 1 && named.some(({ site, isForeign }) => !site || isForeign))
    throw new InputError(`these tools cannot be merged: they belong to ${listOf(servers)}`);
  const merges: Merge[] = [];
  for (const family of families) {
    const [first, ...rest] = family;
    if (!first) continue;
    const taken = [
      ...tools.filter((it) => isBeside(it, first) && !family.includes(it)).map(({ name }) => name),
      ...merges.filter(({ server }) => server === first.group).map(({ tool }) => tool.name),
    ];
    const merge = mergeOf([first, ...rest], taken, counter);
    if ('refusal' in merge) {
      if (isChosen) throw new InputError(`these tools cannot be merged: ${merge.refusal}`);
    } else if (isChosen || merge.saves >= LEAST_SAVING * merge.before)
      merges.push({ ...merge, notes: [...merge.notes, ...surroundingNotes(toolbox, family, merge)] });
  }
  return merges
    .filter(({ calls }) => named.every((tool) => calls.some(({ subject }) => subject === tool.subject)))
    .sort((a, b) => b.saves - a.saves);
}

/** Whether the two share one space of names. */
function isBeside(a: Choice, b: Choice): boolean {
  return a.group === b.group || [a, b].every(({ name, sentName, isForeign }) => name === sentName && !isForeign);
}

function toolNamed(name: string, tools: readonly Choice[]): Choice {
  const [tool, ...others] = tools.filter((it) => [it.subject, it.name, it.sentName].includes(name));
  if (!tool) throw new InputError(`there is no tool named "${name}"`);
  if (others.length > 0)
    throw new InputError(`"${name}" may mean ${listOf([tool, ...others].map(({ subject }) => subject))}`);
  return tool;
}

function surroundingNotes(toolbox: Toolbox, family: readonly Choice[], { calls }: Merge): string[] {
  const { choices, prose = [], toolsInContext } = toolbox;
  const others = choices.filter((it) => !family.includes(it)).map((it) => ({ ...it, text: it.description }));
  const mentions = [...prose, ...others].flatMap(({ subject, text }) => {
    const names = oldNamesIn(text, calls);
    return names.length > 0 ? `Update ${subject}, which names ${listOf(names)}.` : [];
  });
  const isDeferred = toolsInContext && family.some((tool) => !toolsInContext.includes(tool));
  return [
    ...mentions,
    ...(isDeferred ? ['The chosen agent does not send these tools in full on every turn, so a turn saves less.'] : []),
  ];
}
