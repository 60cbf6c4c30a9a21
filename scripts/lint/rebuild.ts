// Rebuilds the labelled catalogs from the pointers in data/, since their descriptions belong to their authors.
import { execFileSync } from 'node:child_process';
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { InputError, messageOf } from '../../src/base/errors';
import { parseFrontMatter } from '../../src/formats/frontMatter';
import type { LocalLaunch } from '../../src/mcp/definition';
import { measureServer } from '../../src/mcp/measure';
import { commandOf, DEV_CACHE, installWithin } from '../../test/conformance/install';
import { isIsolated, rerunIsolated, SYSTEM_PATH } from '../../test/conformance/isolation';

const DATA = join(import.meta.dirname, 'data');
const AT_ONCE = 6;
const INSTALL_MS = 180_000;
const LISTING_MS = 10_000;

interface ToolSource {
  readonly id: string;
  readonly package: string;
  readonly version: string;
  /** Which of the package's commands is the server, if not the first. */
  readonly bin?: string;
  readonly args?: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
}

interface SkillSource {
  readonly id: string;
  readonly repo: string;
  readonly commit: string;
  readonly paths: readonly string[];
}

function sourcesIn<Source>(file: string): Source[] {
  const { version, sources } = JSON.parse(readFileSync(join(DATA, file), 'utf8')) as {
    version: unknown;
    sources: Source[];
  };
  if (version !== 1) throw new InputError('only version 1 is known');
  return sources;
}

/** Names a failure and lets the other work go on. */
async function attempt(name: string, work: () => unknown): Promise<void> {
  try {
    await work();
  } catch (error) {
    console.error(`${name}: ${messageOf(error).trim()}`);
    process.exitCode = 1;
  }
}

function forEachSource<Source extends { id: string }>(file: string, work: (source: Source) => unknown): Promise<void> {
  return attempt(file, () => {
    const queue = sourcesIn<Source>(file).values();
    const drain = async (): Promise<void> => {
      for (const source of queue) await attempt(source.id, () => work(source));
    };
    return Promise.all(Array.from({ length: AT_ONCE }, drain));
  });
}

function save(path: string, catalog: object): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `${JSON.stringify(catalog, null, 2)}\n`);
}

async function listTools(
  { id, package: name, version, bin, args = [], env = {} }: ToolSource,
  out: string,
): Promise<void> {
  const script = commandOf({ name, version }, bin);
  const home = mkdtempSync(join(tmpdir(), 'catalog-'));
  try {
    const launch: LocalLaunch = {
      transport: 'stdio',
      command: process.execPath,
      args: [script, ...args],
      env,
      cwd: home,
    };
    const inheritedEnv = { PATH: SYSTEM_PATH, HOME: home, TMPDIR: home };
    const server = { name: id, declared: launch, launch, unresolved: [], expandedValues: [], inheritedEnv };
    const { catalog, failure } = await measureServer(server, { timeoutMs: LISTING_MS });
    if (!catalog?.tools.length) throw new InputError(failure ?? 'it lists no tool');
    save(join(out, 'tools', 'servers', `${id}.json`), { id, package: name, version, tools: catalog.tools });
  } finally {
    rmSync(home, { recursive: true, force: true, maxRetries: 3 });
  }
}

function readSkills({ id, repo, commit, paths }: SkillSource, out: string, clones: string): void {
  const git = (...args: string[]): Buffer => execFileSync('git', args, { stdio: 'pipe' });
  const clone = join(clones, repo.replace('/', '+'));
  if (!existsSync(clone)) git('clone', '--bare', `https://github.com/${repo}.git`, clone);
  const children = readdirSync(clone).map((child) => join(clone, child));
  const gitFolder = [clone, ...children].find((folder) => existsSync(join(folder, 'HEAD')));
  if (!gitFolder) throw new InputError(`${clone} holds no git directory`);
  const tools = paths.map((path) => {
    const content = git('--git-dir', gitFolder, 'show', `${commit}:${path}`);
    const text = new TextDecoder().decode(content);
    const { repaired = {} } = parseFrontMatter({ path, text, bom: false, bytes: content.length, validUtf8: true });
    const isSkill = basename(path) === 'SKILL.md';
    const { name = isSkill ? basename(dirname(path)) : basename(path, '.md'), description } = repaired;
    if (typeof description !== 'string') throw new InputError(`${path} has no description`);
    return { name, description, kind: isSkill ? 'skill' : 'subagent', path };
  });
  save(join(out, 'skills', 'servers', `${id}.json`), { id, repo, commit, tools });
}

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { clones: { type: 'string', default: join(DEV_CACHE, 'clones') } },
  });
  const [out] = positionals;
  if (!out || positionals.length > 1) throw new InputError('expected OUT_FOLDER [--clones DIR]');
  if (isIsolated()) return forEachSource('tools.json', (source: ToolSource) => listTools(source, out));

  await forEachSource('skills.json', (source: SkillSource) => readSkills(source, out, values.clones));
  for (const set of ['tools', 'skills']) {
    mkdirSync(join(out, set), { recursive: true });
    await attempt(`${set}.labels.json`, () =>
      copyFileSync(join(DATA, `${set}.labels.json`), join(out, set, 'labels.json')),
    );
  }
  // Installing needs the network, so it comes before the isolated run.
  await forEachSource('tools.json', ({ package: name, version }: ToolSource) =>
    installWithin({ name, version }, INSTALL_MS),
  );
  if (rerunIsolated([out]) !== 0) process.exitCode = 1;
}

void attempt('rebuild', main);
