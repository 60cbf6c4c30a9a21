import { dirname } from 'node:path';
import type { Analysis } from '../../analysis/analysis';
import { groupBy, unique } from '../../base/collections';
import { memoByObject } from '../../base/memo';
import { plural } from '../../base/wording';
import type { Lever } from '../../clients/client';
import type { Setup } from '../../clients/setup';
import { matchesWildcard } from '../../clients/shared/servers';
import { duplicatesBuiltIn } from '../../lint/rules/duplicates-built-in';
import type { Choice, ScannedItem } from '../../report/item';
import type { ItemUse } from '../usage/usage';
import { keepersOf } from './duplicates';

type Ground = Pick<Lever, 'givesUp' | 'optional' | 'safe'>;

/**
 * Turns off what repeats another item's definition; one of each set stays, whichever steps are taken. What is never
 * used, or seems to repeat a built-in tool, is left for the user to choose.
 */
export function switchLevers(analysis: Analysis, history: readonly ItemUse[]): Lever[] {
  const byId = new Map(history.map((use) => [use.id, use]));
  const useOf = new Map(analysis.items.map(({ id, choice }) => [choice?.subject, byId.get(id)]));
  const keeperOf = keepersOf(analysis, ({ subject }) => useOf.get(subject)?.uses ?? 0);
  const kept = new Set([...keeperOf.values()].map(({ subject }) => subject));
  const repeats = new Set(duplicatesBuiltIn.check(analysis.lintInput()).flatMap(({ subjects }) => subjects));
  const upfront = new Set(analysis.project.settings.upfront?.map(({ item }) => item));
  const groundOf = (item: ScannedItem): Ground | undefined => {
    const { id, name, choice, server = '' } = item;
    if (!choice || kept.has(choice.subject) || [id, name, choice.subject, server].some((one) => upfront.has(one)))
      return undefined;
    const keeper = keeperOf.get(choice.subject);
    const { sharing } = analysis;
    // A switch in a shared file would name the user's own item to the team, and turn off their items of that name.
    if (keeper && sharing.of(item) !== 'shared' && item.offSwitch?.some(({ path }) => sharing.isShared(path)))
      return undefined;
    if (keeper && isSingledOut(analysis, choice, keeper))
      return {
        givesUp: `${keeper.subject} has the same definition, but a setting names only one of them.`,
        optional: true,
      };
    if (keeper)
      return {
        givesUp: `${keeper.subject} has the same definition, and stays.`,
        safe: !isMissed(analysis, item) && !fixesList(item),
      };
    const { neverUsedIn } = useOf.get(choice.subject) ?? {};
    if (neverUsedIn !== undefined)
      return { givesUp: `It was never used in ${plural(neverUsedIn, 'conversation')}.`, optional: true };
    return repeats.has(choice.subject)
      ? { givesUp: `${analysis.client.label}'s built-in tools seem to do the same.`, optional: true }
      : undefined;
  };
  const toolsOf = groupBy(
    analysis.items.filter(({ tool }) => tool),
    ({ server }) => server,
  );
  const servers = analysis.items.flatMap((item) => {
    const grounds = item.kind === 'server' && item.offSwitch ? (toolsOf.get(item.name)?.map(groundOf) ?? []) : [];
    if (grounds.length === 0 || grounds.includes(undefined)) return [];
    const reasons = unique(grounds.map((ground) => ground?.givesUp)).slice(0, 2);
    const givesUp = `Its ${plural(grounds.length, 'tool')}. ${reasons.join(' ')}`;
    // A server's instructions go with it.
    const safe = !item.text && grounds.every((ground) => ground?.safe);
    return { item, givesUp, safe, optional: grounds.some((ground) => ground?.optional) };
  });
  const isCovered = ({ server }: ScannedItem, { optional }: Ground): boolean =>
    servers.some((whole) => whole.item.name === server && (optional ?? !whole.optional));
  return [
    ...servers.flatMap(({ item, ...ground }) => leverOf(item, ground)),
    ...analysis.items.flatMap((item) => {
      const ground = groundOf(item);
      return ground && !isCovered(item, ground) ? leverOf(item, ground) : [];
    }),
  ];
}

const wordsOfSettings = memoByObject(({ settings }: Setup) =>
  unique(JSON.stringify(settings).match(/[\p{L}\p{N}_*-]+/gu) ?? []),
);

/** A permission for one of two copies makes them differ in what the agent may do. */
function isSingledOut({ setup }: Analysis, a: Choice, b: Choice): boolean {
  const names = (word: string, { name, sentName }: Choice): boolean =>
    matchesWildcard(word, name) ||
    matchesWildcard(word, sentName) ||
    (word.includes('__') && sentName.startsWith(`${word}__`));
  return wordsOfSettings(setup).some((word) => names(word, a) !== names(word, b));
}

/** Whether a copy is more than its definition: other text asks for it by name, or it is a skill with files of its own. */
function isMissed({ items, place }: Analysis, copy: ScannedItem): boolean {
  const { name = copy.name, source } = copy.choice ?? {};
  if (copy.kind === 'skill' && source && place.tree.list(dirname(source.path)).length > 1) return true;
  return items.some(
    (item) =>
      item !== copy &&
      item.kind !== 'wrapper' &&
      (item.choice?.description ?? item.text ?? item.file?.text)?.includes(name),
  );
}

/** A switch that spells out a list of allowed tools also hides those that the server gains later. */
function fixesList({ offSwitch = [] }: ScannedItem): boolean {
  return offSwitch.some((edit) => edit.type === 'set' && Array.isArray(edit.value));
}

/** A lever for everything that has a switch, for a user who names one. */
export function everySwitch({ items }: Analysis): Lever[] {
  return items.flatMap((item) => leverOf(item, { givesUp: 'The model can no longer choose it.' }));
}

function leverOf({ kind, name, choice, offSwitch: edits }: ScannedItem, ground: Ground): Lever[] {
  if (!edits) return [];
  const subject = choice?.subject ?? name;
  const leverTo = (kind: Lever['kind'], title: string): Lever[] => [
    { id: `${kind}:${subject}`, kind, subject, title, ...ground, edits },
  ];
  if (choice?.kind === 'skill') return leverTo('manual', `Hide the skill ${subject} from the model`);
  if (edits.some(({ type }) => type === 'remove-from-list')) return leverTo('off', `Remove ${subject} from its file`);
  return leverTo('off', `Turn off ${kind === 'server' ? 'the server ' : ''}${subject}`);
}
