import { isAbsolute, join } from 'node:path';
import { lazy } from '../base/memo';
import type { Setup } from '../clients/setup';
import { restricted } from '../files/overlay';
import { isInside, relativeSlashed } from '../files/paths';
import { readIfPossible, type FileTree } from '../files/tree';
import type { ScannedItem } from '../report/item';
import type { Counter } from '../tokens/counter';

/** Where a user installs what a project may then turn on. */
const INSTALLED = /^\.[^./].*\/(plugins|extensions)\//;

/** One reading of a client's setup. */
export interface Reading {
  readonly setup: Setup;
  /** Every path whose text was asked for. */
  readonly paths: ReadonlySet<string>;
  /** The same client on other files, counted offline unless a counter is given. */
  readonly again: (tree: FileTree, counter?: Counter) => Setup;
  /** The project declares this agent, so it has no files that the project did not name. */
  readonly isDeclared: boolean;
}

export function isInRepository({ scopeOf, context }: Setup, path: string): boolean {
  return scopeOf(path) === 'project' && !relativeSlashed(context.root, path).split('/').includes('.git');
}

/**
 * The items that the repository leads to outside itself, each with the real path of its text.
 * What the agent would also find beside an empty repository is the user's own. That holds for any kind of lead.
 */
export function outsideItems({ setup, paths, again, isDeclared }: Reading): Map<ScannedItem, string> {
  const { tree, root, cwd, host } = setup.context;
  const isBeyond = (path: string): boolean => isAbsolute(path) && !isInRepository(setup, tree.realPath(path));
  const keyOf = ({ kind, source }: ScannedItem): string => `${kind} ${source ? tree.realPath(source.path) : ''}`;
  const bare = restricted(tree, (path) => !isInRepository(setup, path) || isInside(path, cwd));
  const usersOwn = lazy(() => new Set(isDeclared ? [] : again(bare).items.map(keyOf)));
  const isLedTo = (item: ScannedItem, path: string): boolean => {
    if (isInRepository(setup, path) || isInside(join(root, '.git'), path)) return true;
    const isInstalled = item.plugin !== undefined && INSTALLED.test(relativeSlashed(host.home, tree.realPath(path)));
    return !isInstalled && !usersOwn().has(keyOf(item));
  };
  const filesBeyond = lazy(() => [...paths].filter(isBeyond).flatMap((path) => readIfPossible(tree, path) ?? []));
  // A setting can take its whole value from a file, and its item then has the setting as its source.
  const embeddedIn = ({ file, text, tool }: ScannedItem, path: string): string | undefined => {
    if (tool || !text || file?.text.includes(text.trim())) return undefined;
    const written = readIfPossible(tree, path)?.text ?? '';
    return filesBeyond().find((other) => {
      const whole = other.text.trim();
      return whole !== '' && text.includes(whole) && !written.includes(whole);
    })?.path;
  };
  return new Map(
    setup.items.flatMap((item) => {
      const path = item.source?.path;
      if (path === undefined) return [];
      const found = isBeyond(path) ? (isLedTo(item, path) ? path : undefined) : embeddedIn(item, path);
      return found === undefined ? [] : [[item, tree.realPath(found)] as const];
    }),
  );
}

/** The API is asked only what it would be asked if the outside files were not there. The rest is counted offline. */
export function confinedCounter(reading: Reading, api: Counter): Counter {
  const outside = new Set(outsideItems(reading).values());
  if (outside.size === 0) return api;
  const { offline } = api;
  const { tree } = reading.setup.context;
  const routed = (counterFor: (key: string) => Counter): Counter => ({
    name: api.name,
    label: `${api.label}, and ${offline.label} for what lies outside the repository`,
    exact: offline.exact,
    text: (text) => counterFor(text).text(text),
    tool: (tool) => counterFor(JSON.stringify(tool)).tool(tool),
    preamble: () => counterFor('').preamble(),
    offline,
  });
  const allowed = new Set(['']);
  reading.again(
    restricted(tree, (path) => !outside.has(tree.realPath(path))),
    routed((key) => {
      allowed.add(key);
      return offline;
    }),
  );
  return routed((key) => (allowed.has(key) ? api : offline));
}
