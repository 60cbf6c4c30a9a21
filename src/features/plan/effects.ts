import { groupBy } from '../../base/collections';
import { formatCount, labelsOf, listOf } from '../../base/wording';
import type { Setup } from '../../clients/setup';
import type { FileChange } from '../../files/write';
import { frontMatterBlock } from '../../formats/frontMatter';
import type { ScannedItem } from '../../report/item';
import type { Effect } from './recount';

function pairsOf({ before, after }: Effect): [ScannedItem, ScannedItem | undefined][] {
  const byId = new Map(after.items.map((item) => [item.id, item]));
  return before.items.map((item) => [item, byId.get(item.id)]);
}

/** The entries of a listing, the client's own included, that lose some or all of their text to a newcomer. */
export function crowdedOut(effect: Effect): ScannedItem[] {
  const shrinks = ([item, now]: [ScannedItem, ScannedItem | undefined]): boolean =>
    item.choice
      ? (now?.text?.length ?? 0) < (item.text?.length ?? 0) || now?.source?.path !== item.source?.path
      : item.kind === 'built-in' && !item.isFolderTree && (now?.tokens ?? 0) < (item.tokens ?? 0);
  return pairsOf(effect)
    .filter(shrinks)
    .map(([item]) => item);
}

/** The edited files that the client now rejects, or no longer loads for the paths that it did. */
export function harmedFiles(effect: Effect): string[] {
  const { tree } = effect.before.context;
  return pairsOf(effect)
    .filter(([{ load }, now]) =>
      load === 'conditional' ? now?.load !== load : load !== 'never' && now?.load === 'never',
    )
    .flatMap(([{ source }]) => (source ? tree.realPath(source.path) : []));
}

/** Whether the client's own reader now rejects a file, or takes a switch for undone, as when one list replaces another. */
export function hasSideEffects(effect: Effect): boolean {
  const broken = ({ findings }: Setup): number => findings.filter(({ rule }) => rule === 'broken-file').length;
  const isBack = ([{ kind, load }, now]: [ScannedItem, ScannedItem | undefined]): boolean =>
    ['server', 'tool', 'subagent', 'plugin'].includes(kind) &&
    load === 'never' &&
    now !== undefined &&
    now.load !== load;
  return broken(effect.after) > broken(effect.before) || pairsOf(effect).some(isBack);
}

export function lostChoices({ before, after }: Effect): string[] {
  const chosen = new Set(after.items.map(({ choice }) => choice?.subject));
  return before.items.flatMap(({ choice }) => (choice && !chosen.has(choice.subject) ? choice.subject : []));
}

/** Front matter is no part of the text, and a file may still be sent in another way. */
function losesLines(effect: Effect): boolean {
  const linesOf = (text: string): string[] => text.split('\n').map((line) => line.trim());
  return pairsOf(effect).some(([{ file, load, text = '' }, now]) => {
    if (!file || load !== 'always' || now?.text === text) return false;
    const sent = effect.after.items.filter((item) => item.load === 'always' && item.file?.path === file.path);
    const kept = new Set(sent.flatMap((item) => linesOf(item.text ?? '')));
    const body = new Set(linesOf(file.text.slice(frontMatterBlock(file.text)?.bodyStart)));
    return linesOf(text).some((line) => /\p{L}/u.test(line) && body.has(line) && !kept.has(line));
  });
}

/** Each as it is said of one client, and of several. */
function lossesOf(effect: Effect, changes: readonly FileChange[], isCopy: boolean): [string, string][] {
  const { after, tokens: more } = effect;
  const gone = listOf(lostChoices(effect));
  const isUnsent = !isCopy && losesLines(effect);
  const skill = changes.find(({ path, before }) => before === undefined && path.endsWith('SKILL.md'))?.path;
  const isUnlisted =
    skill !== undefined && !after.items.some(({ source, load }) => source?.path === skill && load !== 'never');
  const said = (isSo: boolean, one: string, several: string, rest: string): [string, string][] =>
    isSo ? [[`${one} ${rest}`, `${several} ${rest}`]] : [];
  return [
    ...said(more > 0, 'pays', 'each pay', `${formatCount(more)} more.`),
    ...said(gone !== '', 'loses', 'lose', `${gone} too.`),
    ...said(isUnsent, 'stops', 'stop', 'getting this text on every turn too.'),
    ...said(isUnsent && isUnlisted, 'does', 'do', 'not list the new skill, so only the pointer leads to the text.'),
  ];
}

/** What the changes do to the other clients, in a sentence for each kind of loss. A step that removes a copy says itself who loses the text. */
export function warningsOf(effects: readonly Effect[], changes: readonly FileChange[], isCopy = false): string[] {
  const losses = effects.flatMap((effect) =>
    lossesOf(effect, changes, isCopy).map(([one, several]) => ({ label: effect.before.clientLabel, one, several })),
  );
  const groups = [...groupBy(losses, ({ one }) => one).values()];
  return groups.map((group) => `${labelsOf(group)} ${group.length > 1 ? group[0].several : group[0].one}`);
}
