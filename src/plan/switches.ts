import type { Analysis } from '../analysis/analysis';
import { groupBy, unique } from '../base/collections';
import { listOf, plural } from '../base/wording';
import type { Lever } from '../clients/client';
import { propertiesOf } from '../formats/jsonSchema';
import { openRivalries } from '../lint/rivals';
import type { Choice, ScannedItem } from '../report/item';
import type { ItemUse } from '../usage/usage';

/** Skills for occasions that the user starts on purpose, and the model never needs to. */
const OCCASIONAL =
  /(^|[-_:])(deploy|release|publish|onboard(ing)?|migrate|setup|bootstrap|scaffold|weekly|monthly)($|[-_:])/;

/** Turns off what another item does too, or what is rarely wanted. One of each set of rivals stays, whichever steps are taken. */
export function switchLevers(analysis: Analysis, history: readonly ItemUse[]): Lever[] {
  const byId = new Map(history.map((use) => [use.id, use]));
  const useOf = new Map(analysis.items.map(({ id, choice }) => [choice?.subject, byId.get(id)]));
  const keeperOf = keepers(analysis, ({ subject }) => useOf.get(subject)?.uses ?? 0);
  const kept = new Set([...keeperOf.values()].map(({ subject }) => subject));
  const repeats = new Set(
    analysis
      .findings()
      .filter(({ rule }) => rule === 'duplicates-built-in')
      .flatMap(({ subjects }) => subjects),
  );
  const lossOf = ({ choice, kind }: ScannedItem): string | undefined => {
    if (!choice || kept.has(choice.subject)) return undefined;
    const keeper = keeperOf.get(choice.subject);
    if (keeper) return rivalLoss(choice, keeper);
    if (repeats.has(choice.subject)) return `${analysis.client.label}'s built-in tools do this instead.`;
    const { neverUsedIn, uses = 0 } = useOf.get(choice.subject) ?? {};
    if (neverUsedIn !== undefined) return `It was never used in ${plural(neverUsedIn, 'conversation')}.`;
    return kind === 'skill' && uses === 0 && OCCASIONAL.test(choice.name)
      ? 'The model no longer picks it by itself.'
      : undefined;
  };
  const isOurs = ({ name }: ScannedItem): boolean =>
    !(analysis.project.settings.upfront ?? []).some(({ item }) => item === name);
  const losses = new Map(analysis.items.filter(isOurs).map((item) => [item, lossOf(item)]));
  const toolsOf = groupBy(
    analysis.items.filter(({ tool }) => tool),
    ({ server }) => server,
  );
  const servers = analysis.items.filter(
    ({ kind, name, offSwitch }) =>
      kind === 'server' && offSwitch && toolsOf.get(name)?.every((tool) => losses.get(tool)),
  );
  return [
    ...servers.map(({ name, offSwitch = [] }) => {
      const tools = toolsOf.get(name) ?? [];
      const givesUp = `Its ${plural(tools.length, 'tool')}. ${unique(tools.map((tool) => losses.get(tool)))
        .slice(0, 2)
        .join(' ')}`;
      return { id: `off:${name}`, title: `Turn off the server ${name}`, givesUp, edits: offSwitch };
    }),
    ...[...losses].flatMap(([{ choice, server, offSwitch }, givesUp]) =>
      choice && givesUp && offSwitch && !servers.some(({ name }) => name === server)
        ? leverOf(choice, givesUp, offSwitch)
        : [],
    ),
  ];
}

function leverOf({ kind, subject }: Choice, givesUp: string, edits: Lever['edits']): Lever {
  if (edits.some(({ type }) => type === 'remove-from-list'))
    return { id: `off:${subject}`, title: `Remove ${subject} from its file`, givesUp, edits };
  return kind === 'skill'
    ? { id: `manual:${subject}`, title: `Hide the skill ${subject} from the model`, givesUp, edits }
    : { id: `off:${subject}`, title: `Turn off ${subject}`, givesUp, edits };
}

function parametersOf({ inputSchema = {} }: Choice): string[] {
  return propertiesOf(inputSchema).map(([name]) => name);
}

function rivalLoss(choice: Choice, keeper: Choice): string {
  const lost = parametersOf(choice).filter((name) => !parametersOf(keeper).includes(name));
  return `${keeper.subject} does the same job${lost.length > 0 ? `, but has no ${listOf(lost)}` : ''}.`;
}

/** For each choice that can go, the rival that stays. One that cannot be turned off stays first, then the most used, then the larger server's. */
function keepers(analysis: Analysis, usesOf: (choice: Choice) => number): Map<string, Choice> {
  const input = analysis.lintInput();
  const sides = openRivalries(input)
    .filter(({ interchangeable }) => interchangeable)
    .flatMap(
      ({ a, b }) =>
        [
          [a, b],
          [b, a],
        ] as const,
    );
  const rivalsOf = groupBy(sides, ([choice]) => choice);
  const sizes = groupBy(input.choices, ({ group }) => group);
  const rank = (choice: Choice): number =>
    choice.offSwitch
      ? usesOf(choice) * input.choices.length + (sizes.get(choice.group)?.length ?? 0)
      : Number.MAX_SAFE_INTEGER;
  // A tool in source that no client loads cannot stand in for one that is loaded.
  const loaded = new Set(analysis.items.map(({ choice }) => choice?.subject));
  const kept = new Set<Choice>();
  const keeperOf = new Map<string, Choice>();
  for (const choice of input.choices
    .filter((each) => rivalsOf.has(each) && loaded.has(each.subject))
    .sort((a, b) => rank(b) - rank(a))) {
    const keeper = rivalsOf.get(choice)?.find(([, rival]) => kept.has(rival))?.[1];
    if (keeper) keeperOf.set(choice.subject, keeper);
    else kept.add(choice);
  }
  return keeperOf;
}
