import fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { asString } from '../../base/values';
import { attempt, Disk } from '../../files/disk';
import { findProgram } from '../../files/programs';
import type { Place } from '../client';
import type { LogFormat } from '../logs';
import { storedJson } from './settings';

/** Where an agent shows its version. */
interface Traces {
  readonly program: string;
  /** Its npm package. The packages for single platforms start with the same name. */
  readonly npm: string;
  /** An editor extension that holds the agent and has its version. */
  readonly extension?: string;
  readonly logs?: { readonly format: LogFormat; readonly paths: readonly string[] };
}

interface Trace {
  readonly path: string;
  readonly version?: string;
}

const RELEASE = /^v?(\d+\.\d+\.\d+)/;
const PROGRAM_FOLDERS = ['.local/bin', '.npm-global/bin', '.bun/bin', 'AppData/Roaming/npm'];
// eslint-disable-next-line local/agent-knowledge -- These are editors, which hold any agent's extension.
const EDITOR_FOLDERS = ['.vscode', '.vscode-insiders', '.vscode-server', '.vscode-oss', '.cursor', '.windsurf'];
const LOG_BYTES = 128 * 1024;

/**
 * The version that ran or was installed last: a log tells which of several installs is in use, and an update outdates it.
 * It looks past `place.tree`, or else each new line of a log would cost an analysis.
 */
export function versionOnDisk({ host }: Place, { program, npm, extension, logs }: Traces): string | undefined {
  const tree = new Disk().view();
  const ofPackage = (folder: string): Trace => {
    const path = join(folder, 'package.json');
    const { name, version } = storedJson(tree, path);
    return { path, version: asString(name)?.startsWith(npm) ? RELEASE.exec(asString(version) ?? '')?.[1] : undefined };
  };
  const ofProgram = (link: string): Trace[] => {
    const path = tree.realPath(link);
    const folders = [dirname(path), dirname(dirname(path))];
    // On Windows, npm's command is a script beside `node_modules`.
    const packaged = [...folders, join(dirname(link), 'node_modules', npm)].map(ofPackage).find((one) => one.version);
    // Native installers and Homebrew put the version in the path. A folder further up may be that of Node.js.
    const named = [path, ...folders]
      .filter((step) => dirname(step).includes(program))
      .map((step) => ({ path, version: RELEASE.exec(basename(step))?.[1] }));
    return packaged ? [packaged] : named;
  };
  const usual = PROGRAM_FOLDERS.map((folder) => join(host.home, folder, program));
  const link = findProgram(host, program) ?? usual.find((path) => tree.kind(path));
  const extensions = (extension ? EDITOR_FOLDERS : []).flatMap((editor) => {
    const folder = join(host.home, editor, 'extensions');
    return tree
      .list(folder)
      .filter((name) => name.startsWith(`${extension}-`))
      .map((name) => ({ path: join(folder, name), version: RELEASE.exec(name.slice(`${extension}-`.length))?.[1] }));
  });
  const logged = newestFirst(logs?.paths ?? [])
    .slice(0, 3)
    .map((path) => ({ path, version: logs && loggedVersion(path, logs.format) }));
  const traces = [...logged, ...(link ? ofProgram(link) : []), ...extensions].filter(({ version }) => version);
  const [newest] = newestFirst(traces.map(({ path }) => path));
  return traces.find(({ path }) => path === newest)?.version;
}

export function newestFirst(paths: readonly string[]): string[] {
  return paths
    .map((path) => ({ path, time: attempt(() => fs.statSync(path).mtimeMs) ?? 0 }))
    .sort((a, b) => b.time - a.time)
    .map(({ path }) => path);
}

/** The start of a log, or its end. A line at the cut is broken. */
export function partOfLog(path: string, part: 'start' | 'end'): string {
  const stats = attempt(() => fs.statSync(path));
  const file = stats?.isFile() ? attempt(() => fs.openSync(path, 'r')) : undefined;
  if (!stats || file === undefined) return '';
  const data = Buffer.alloc(LOG_BYTES);
  const start = part === 'end' ? Math.max(0, stats.size - LOG_BYTES) : 0;
  const length = attempt(() => fs.readSync(file, data, 0, LOG_BYTES, start)) ?? 0;
  fs.closeSync(file);
  return data.toString('utf8', 0, length);
}

/** The end comes first, since a newer release may have resumed the conversation. */
function loggedVersion(path: string, format: LogFormat): string | undefined {
  if (!('eventsOf' in format)) return undefined;
  for (const part of ['end', 'start'] as const)
    for (const line of partOfLog(path, part).split('\n').reverse()) {
      const events = /version"/i.test(line) ? format.eventsOf(attempt((): unknown => JSON.parse(line))) : [];
      for (const event of events ?? []) if (event.type === 'about' && event.version) return event.version;
    }
  return undefined;
}
