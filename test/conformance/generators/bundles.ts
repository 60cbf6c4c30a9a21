import type { JsonObject } from '../../../src/base/values';
import { AWAITED, CODEX_CACHE, enabling } from '../fixtures/codexPlugins';
import { COPIES, copyOf, LOCAL_MARKET } from '../fixtures/copilot/plugins';
import { denying, EXTENSIONS } from '../fixtures/geminiExtensions';
import { json, notes, withFrontMatter } from '../fixtures/parts';
import { PORTABLE_SCHEMA } from '../fixtures/pluginParts';
import type { Workspace } from '../workspace';
import { catalog } from './catalog';
import type { Draft } from './draft';
import { writeListed, writeSkills } from './listed';
import { writeInstructions } from './markdown';

/** Earlier seeds have stored verdicts, so their workspaces must not change. */
const FIRST_SEED = 1000;

/** Finishes a draft. Later seeds get what `write` adds, and some start in a worktree. */
export function withBundles(
  draft: Draft,
  model: string,
  seed: number,
  write: (draft: Draft) => void,
): Omit<Workspace, 'name'> {
  if (seed < FIRST_SEED) return draft.finish(model);
  write(draft);
  const isLinked = draft.git && draft.random.chance(0.4);
  return { ...draft.finish(model), ...(isLinked && { worktree: draft.random.pick(['feat', '../feat']) }) };
}

/** What a hook prints cannot be counted, so these print nothing. */
function silentHooks(event: string): string {
  return json({ hooks: { [event]: [{ hooks: [{ type: 'command', command: 'true' }] }] } });
}

function serverOf(draft: Draft, more: JsonObject = {}): JsonObject {
  const { name, args } = catalog(draft);
  return { [name]: { command: 'node', args, ...more } };
}

/** Writes a manifest at one of `places`, with skills and perhaps a server, each in its usual place or a declared one. */
function writeBundle(draft: Draft, folder: string, name: string, places: readonly string[], server?: JsonObject): void {
  const { random } = draft;
  writeSkills(draft, draft.some([`${folder}/skills`, `${folder}/more`], 0.7), [], false);
  if (random.chance(0.2)) return draft.write(`${folder}/plugin.json`, json({ $schema: PORTABLE_SCHEMA, name }));
  const place = random.pick(['none', 'usual', 'named', 'inline']);
  const mcpServers = place === 'none' ? undefined : serverOf(draft, server);
  if (place === 'usual') draft.write(`${folder}/.mcp.json`, json({ mcpServers }));
  if (place === 'named') draft.write(`${folder}/servers.json`, json({ mcpServers }));
  const manifest = {
    name,
    skills: random.pick([undefined, './more', ['./skills', './more']]),
    mcpServers: { named: './servers.json', inline: mcpServers }[place],
  };
  draft.write(`${folder}/${random.pick(places)}/plugin.json`, json(manifest));
}

export function writeCodexPlugins(draft: Draft): void {
  const { random } = draft;
  const switches = draft.several(1, 3, () => {
    const name = draft.unique('kit');
    const folder = `${CODEX_CACHE}/${name}/${random.pick(['local', '1.2.0'])}`;
    writeBundle(draft, folder, name, ['.codex-plugin', '.claude-plugin'], AWAITED);
    // It gets no hook: Codex sends nothing at the start while one is not yet trusted.
    return enabling(name, random.chance(0.8));
  });
  draft.append('~/.codex/config.toml', `\n${switches.join('\n')}\n`);
}

export function writeCopilotPlugins(draft: Draft): void {
  const { random } = draft;
  const isLocal = random.chance(0.5);
  const names = draft.several(1, 3, () => {
    const name = draft.unique('kit');
    const folder = isLocal ? `~/market/${name}` : `${COPIES}/market/${name}`;
    writeBundle(draft, folder, name, ['.', '.plugin', '.github/plugin', '.claude-plugin']);
    writeListed(draft, draft.some([`${folder}/agents`, `${folder}/commands`]));
    if (random.chance(0.3)) draft.write(`${folder}/hooks/hooks.json`, silentHooks('SessionStart'));
    if (random.chance(0.3))
      draft.write(
        `${folder}/rules/style.mdc`,
        withFrontMatter(
          [...draft.some(['description: Style.'], 0.8), 'alwaysApply: true'],
          notes(draft.unique('rule')),
        ),
      );
    return name;
  });
  const plugins = names.map((name) => ({ name, source: `./${name}` }));
  if (isLocal)
    draft.write('~/market/.claude-plugin/marketplace.json', json({ name: 'market', owner: { name: 'Team' }, plugins }));
  else
    draft.write(
      '~/.copilot/config.json',
      json({ installedPlugins: names.map((name) => copyOf(name, 'market', true)) }),
    );
  const enabledPlugins = Object.fromEntries(names.map((name) => [`${name}@market`, random.chance(0.8)]));
  draft.write(
    draft.has('~/.copilot/settings.json') ? '.claude/settings.json' : '~/.copilot/settings.json',
    json({ enabledPlugins, ...(isLocal && { extraKnownMarketplaces: LOCAL_MARKET }) }),
  );
}

export function writeGeminiExtensions(draft: Draft): void {
  const { random } = draft;
  const names = draft.several(1, 2, () => {
    const name = draft.unique('kit');
    const isLinked = random.chance(0.3);
    const folder = isLinked ? `~/source/${name}` : `${EXTENSIONS}/${name}`;
    const record = { source: `%HOME%/source/${name}`, type: isLinked ? 'link' : 'local' };
    draft.write(`${EXTENSIONS}/${name}/.gemini-extension-install.json`, json(record));
    const manifest = {
      name,
      version: '1.0.0',
      contextFileName: random.pick([undefined, 'NOTES.md', ['GEMINI.md', 'NOTES.md']]),
      mcpServers: random.chance(0.4) ? serverOf(draft) : undefined,
      excludeTools: draft.some(['glob'], 0.2),
    };
    draft.write(`${folder}/gemini-extension.json`, json(manifest));
    for (const file of draft.some(['GEMINI.md', 'NOTES.md'], 0.7)) writeInstructions(draft, `${folder}/${file}`, 0);
    writeSkills(draft, draft.some([`${folder}/skills`]), [], false);
    if (random.chance(0.3)) draft.write(`${folder}/policies/rules.toml`, denying('toolName = "web_fetch"'));
    if (random.chance(0.3)) draft.write(`${folder}/hooks/hooks.json`, silentHooks('BeforeAgent'));
    return name;
  });
  const turnedOff = draft.some(names, 0.2).map((name) => [name, { overrides: ['!/*'] }] as const);
  draft.write(`${EXTENSIONS}/extension-enablement.json`, json(Object.fromEntries(turnedOff)));
}

/** What a plugin adds cannot be counted, so this one adds nothing. */
export function writeOpenCodePlugins(draft: Draft): void {
  for (const folder of draft.some(['.opencode/plugins', '~/.config/opencode/plugin'], 0.25))
    draft.write(`${folder}/quiet.js`, 'export const Quiet = async () => ({});\n');
}
