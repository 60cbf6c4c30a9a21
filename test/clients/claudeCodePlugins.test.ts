import assert from 'node:assert/strict';
import { projectSlug } from '../../src/clients/claude-code/settings';
import { check } from '../../src/features/ceilings/check';
import { planOf } from '../../src/features/plan/plan';
import { usageOf } from '../../src/features/usage/index';
import { rowsOf } from '../../src/views/rows';
import { enabling, marketplace, type MarketPlugin } from '../conformance/fixtures/claudeCodePlugins';
import { analyse } from '../support/analyse';
import { prose, Scratch, skill, type Files } from '../support/workspace';

const client = 'claude-code';
const hook = (event: string, command = 'date') => ({ [event]: [{ hooks: [{ type: 'command', command }] }] });

function withPlugins(plugins: Record<string, MarketPlugin>, files: Files = {}) {
  const scratch = new Scratch({ '~/.claude/settings.json': enabling('shop', Object.keys(plugins)), ...files });
  for (const [path, text] of Object.entries(marketplace('shop', plugins)))
    scratch.write({ [path]: text.replaceAll('%HOME%', JSON.stringify(scratch.home).slice(1, -1)) });
  return scratch;
}

describe("Claude Code's plugins", () => {
  it('gives each plugin of one shared folder only the skills that its entry lists', async () => {
    const paths = ['skills/sheets', 'skills/slides', 'skills/gifs', 'lint-sql'];
    const files = Object.fromEntries(
      paths.map((path) => [`${path}/SKILL.md`, skill(path.replace(/.*\//, ''), `Does ${path}.`)]),
    );
    const listing = (...skills: string[]) => ({ entry: { source: './', strict: false, skills }, files });
    const plugins = { office: listing('./skills/sheets', './skills/slides'), sql: listing('./lint-sql') };
    const { items } = await analyse(withPlugins(plugins), { client });
    assert.deepEqual(
      items.filter(({ kind }) => kind === 'skill').map(({ name, plugin }) => `${name} of ${plugin}`),
      ['office:sheets of office', 'office:slides of office', 'sql:lint-sql of sql'],
    );
  });

  it('is one row that opens into its parts, and has a switch that removes them all', async () => {
    const kit = {
      manifest: { hooks: hook('SessionStart'), mcpServers: { notes: { command: 'notes' } } },
      files: { 'skills/pack/SKILL.md': skill('pack', 'Packs a parcel.') },
    };
    const { analysis, session, apply } = await analyse(withPlugins({ kit }), { client });
    const [row, ...others] = rowsOf(analysis).find(({ label }) => label === 'Hooks and plugins')!.children!();
    assert.deepEqual([row?.label, row?.partial, others], ['kit', true, []]);
    assert.deepEqual(
      row
        ?.children?.()
        .map(({ kind }) => kind)
        .sort(),
      ['hook', 'server', 'skill'],
    );
    const step = (await planOf(session, analysis)).optional.find(({ id }) => id === 'plugin:kit')!;
    assert.equal(step.saves, row?.tokens);
    const after = await apply(step.edits);
    assert.deepEqual([after.items.filter(({ plugin }) => plugin), after.complete], [[], true]);
    assert.match(after.scratch.read('.claude/settings.local.json'), /"kit@shop": false/);
  });

  it('says why a plugin does not load', async () => {
    const { item } = await analyse(withPlugins({ kit: { manifest: { commands: 'more' } } }), { client });
    assert.match(item('plugin:kit@shop').reason!, /"more" does not start with/);
  });
});

describe('what Claude Code sends that no file holds', () => {
  const unseen = {
    '.claude/settings.json': { hooks: { ...hook('UserPromptSubmit'), ...hook('PostToolUse'), ...hook('SessionEnd') } },
    '.claude/skills/ship/SKILL.md': skill('ship', 'Ships.', `hooks: ${JSON.stringify(hook('PreToolUse'))}\n`),
    '~/.claude.json': { claudeAiMcpEverConnected: ['claude.ai Mail'] },
  };

  it('has a row for each hook that can add context, and for each connector', async () => {
    const { items, complete } = await analyse(unseen, { client });
    assert.equal(complete, false);
    assert.deepEqual(
      items.filter(({ tokens }) => tokens === null).map(({ name, load }) => `${name}: ${load}`),
      [
        'claude.ai Mail: always',
        'UserPromptSubmit in .claude/settings.json: always',
        'PostToolUse in .claude/settings.json: conditional',
        'PreToolUse in .claude/skills/ship/SKILL.md: conditional',
      ],
    );
    const off = { '.claude/settings.local.json': { disableAllHooks: true, disableClaudeAiConnectors: true } };
    assert.ok((await analyse({ ...unseen, ...off }, { client })).complete);
  });

  it('fails no gate', async () => {
    const { session, analysis } = await analyse({
      ...unseen,
      '.claude/skills/kit/.claude-plugin/plugin.json': { name: 'kit', mcpServers: './server.mcpb' },
      'context-rent.yaml': 'ceilings:\n  claude-code: { tokens: 100, reason: First }\n',
    });
    const { failures, ceilings } = await check(session, analysis, {});
    assert.deepEqual([failures, ceilings[0]?.complete], [[], false]);
  });

  it('prices hooks from the log, but not one that was written after the conversation began', async () => {
    const start = 'boot --key hush';
    const scratch = new Scratch({
      '.claude/settings.json': {
        hooks: { ...hook('SessionStart', start), ...hook('UserPromptSubmit'), ...hook('Stop') },
      },
    });
    const context = prose(20);
    const stdout = JSON.stringify({ hookSpecificOutput: { additionalContext: context } });
    const logAt = (time: number) => {
      const records = [
        ...[
          { type: 'hook_success', hookEvent: 'SessionStart', command: start, content: '', stdout },
          { type: 'hook_additional_context', hookEvent: 'SessionStart', content: [context] },
          { type: 'hook_success', hookEvent: 'UserPromptSubmit', command: 'date', content: context },
        ].map((attachment) => ({ type: 'attachment', attachment })),
        { type: 'assistant', timestamp: new Date(time).toISOString(), message: { usage: { input_tokens: 20_000 } } },
      ];
      const lines = records.map((record) => `${JSON.stringify({ ...record, cwd: scratch.dir })}\n`);
      return { [`~/.claude/projects/${projectSlug(scratch.dir)}/one.jsonl`]: lines.join('') };
    };
    const priced = async (time: number) => {
      const { session, analysis } = await analyse(scratch.write(logAt(time)), { client });
      const { seen } = await usageOf(session, analysis);
      assert.doesNotMatch(JSON.stringify(seen), /hush|parcel/);
      const { items } = await analyse(scratch, { client, seen });
      return items.filter(({ kind }) => kind === 'hook').map(({ tokens }) => tokens);
    };
    const [atStart, withPrompt, silent] = await priced(Date.now() + 60_000);
    assert.ok(atStart! > 200);
    assert.deepEqual([withPrompt, silent], [atStart, 0]);
    assert.deepEqual(await priced(Date.now() - 600_000), [atStart, atStart, null]);
  });
});
