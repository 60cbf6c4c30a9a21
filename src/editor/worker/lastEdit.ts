import type { Analysis } from '../../analysis/analysis';
import { unique } from '../../base/collections';
import { totalOf } from '../../report/totals';

export interface LastEdit {
  readonly tokens: number;
  /** The items and servers whose cost changed. */
  readonly names: readonly string[];
}

/** Changes to the same items add up, so that a typed paragraph is one edit and not its last keystroke. */
export function lastEditOf(before: Analysis | undefined, after: Analysis, last?: LastEdit): LastEdit | undefined {
  if (!before || conditionsOf(before) !== conditionsOf(after)) return undefined;
  // What breaks or waits to be measured is no saving, and what is mended or measured is no addition.
  if (gapsOf(before) !== gapsOf(after)) return undefined;
  const changedIn = (one: Analysis, other: Analysis): string[] => {
    const costs = new Map(other.items.map(({ id, tokens }) => [id, tokens]));
    return one.items
      .filter(({ id, tokens, source }) => source && (tokens ?? 0) !== (costs.get(id) ?? 0))
      .map(({ name, server }) => server ?? name);
  };
  const names = unique([...changedIn(after, before), ...changedIn(before, after)]);
  if (names.length === 0) return last;
  const tokens = totalOf(after.items) - totalOf(before.items);
  const goesOn = last?.names.join() === names.join() && Math.sign(last.tokens) === Math.sign(tokens);
  return { names, tokens: tokens + (goesOn ? last.tokens : 0) };
}

function gapsOf({ items, setup, project }: Analysis): string {
  const faults = setup.findings.filter(({ rule }) => rule === 'broken-file' || rule === 'rejected');
  return JSON.stringify([
    items.filter(({ tokens }) => tokens === null).map(({ id }) => id),
    faults.map(({ subjects }) => subjects),
    project.problem !== undefined,
  ]);
}

function conditionsOf({ request, summary: { client, clientVersion, model, counter, start } }: Analysis): string {
  return JSON.stringify([request.folder, client, clientVersion, model, counter, start]);
}
