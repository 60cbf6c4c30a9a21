import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Session } from '../../src/analysis/session';
import { InputError, messageOf } from '../../src/base/errors';
import { asArray, asObject, asString, type JsonObject } from '../../src/base/values';
import { resolveModel } from '../../src/tokens/models';
import { capture } from './capture';
import type { Driver } from './driver';
import { json } from './fixtures/parts';
import { folderOf } from './install';
import type { Recorder } from './recorder';
import { contentOf, totalOf, type Content } from './request';
import { withSite, type Site, type Workspace } from './workspace';

/** Other people's hooks and servers are never run. */
const BARE: Workspace = {
  name: 'marketplace',
  model: 'claude-opus-5-6',
  files: { '~/.claude/settings.json': json({ disableAllHooks: true }) },
};

/** Installs every local plugin of a marketplace with Claude Code's own commands, and compares what is then listed. */
export async function checkMarketplace(recorder: Recorder, folder: string): Promise<boolean> {
  return withSite(BARE, async (site) => {
    installAll(recorder.driver, folder, site);
    return agrees(recorder, site, await requestOf(recorder.driver, site));
  });
}

function installAll(driver: Driver, folder: string, { scratch, cwd, env }: Site): void {
  const { name, plugins } = catalogIn(folder);
  const copy = join(scratch, 'marketplace');
  cpSync(folder, copy, { recursive: true, verbatimSymlinks: true });
  const options = { cwd, env: { ...env, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' }, encoding: 'utf8' } as const;
  const plugin = (...args: string[]): void => {
    const { status, stderr } = spawnSync(join(folderOf(driver.npm), 'claude'), ['plugin', ...args], options);
    if (status !== 0) throw new InputError(`"claude plugin ${args.join(' ')}" failed: ${stderr.trim()}`);
  };
  plugin('marketplace', 'add', copy);
  for (const entry of asArray(plugins).map(asObject)) {
    const id = `${asString(entry.name)}@${asString(name)}`;
    if (typeof entry.source === 'string') plugin('install', id);
    else console.log(`Left out ${id}: its files are not in the folder.`);
  }
}

function catalogIn(folder: string): JsonObject {
  const path = join(folder, '.claude-plugin', 'marketplace.json');
  try {
    return asObject(JSON.parse(readFileSync(path, 'utf8')));
  } catch (error) {
    throw new InputError(`${path}: ${messageOf(error)}`);
  }
}

async function requestOf(driver: Driver, site: Site): Promise<Content> {
  const launch: Driver['launch'] = (run) => {
    const usual = driver.launch(run);
    return { ...usual, command: [...usual.command, '--strict-mcp-config'] };
  };
  return contentOf(await capture({ ...driver, launch }, BARE, site));
}

async function agrees(recorder: Recorder, { home, env, project }: Site, content: Content): Promise<boolean> {
  const { model } = BARE;
  const { items, summary } = await new Session({ home, env, platform: process.platform }).analyse({
    folder: project,
    client: recorder.driver.id,
    model,
    vocabulary: recorder.vocabularyFolder,
  });
  const text = `${content.texts.join('\n')}\n`;
  const sent = [...text.matchAll(/^- ([\w.-]+:\S+?)(?::? |$)/gm)].map(([, name = '']) => name);
  const ours = items.filter((item) => item.plugin && item.text);
  const disagreements = [
    ...sent
      .filter((name) => !ours.some((item) => item.name === name))
      .map((name) => `${name} is sent, but not in the report`),
    ...ours
      .filter((item) => !text.includes(`${item.text}\n`))
      .map(({ name }) => `${name} is ${sent.includes(name) ? 'sent with other text' : 'in the report, but not sent'}`),
    ...(sent.length === ours.length ? [] : [`${ours.length} items in the report, ${sent.length} sent`]),
  ];
  const total = totalOf(content, resolveModel(model), await recorder.counterFor(model));
  const verdict = `${disagreements.length === 0 ? 'agrees ' : 'DIFFERS'} ${sent.length} items; total ${summary.total} (sent ${total})`;
  console.log([verdict, ...disagreements].join('\n    '));
  return disagreements.length === 0;
}
