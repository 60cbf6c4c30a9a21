import type { Analysis } from '../../analysis/analysis';
import { unique } from '../../base/collections';
import { totalOf } from '../../report/totals';

/** One action can write several files, and each may be analysed before the next is written. */
const MOMENT_MS = 3000;

export interface LastEdit {
  readonly time: number;
  readonly tokens: number;
  /** The items and servers whose cost changed. */
  readonly names: readonly string[];
}

/** Changes to the same items, or within a moment, add up: a typed paragraph is one edit, and so is an applied plan. */
export function lastEditOf(
  before: Analysis | undefined,
  after: Analysis,
  last?: LastEdit,
  time = Date.now(),
): LastEdit | undefined {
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
  if (!last || !(goesOn || time - last.time < MOMENT_MS)) return { time, names, tokens };
  // Only the first names are shown, so those of the larger change lead.
  const both = Math.abs(tokens) < Math.abs(last.tokens) ? [last.names, names] : [names, last.names];
  return { time, names: unique(both.flat()), tokens: tokens + last.tokens };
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
  return JSON.stringify([request.folder, request.profile, client, clientVersion, model, counter, start]);
}
