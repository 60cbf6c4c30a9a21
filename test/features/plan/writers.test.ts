import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { parseData } from '../../../src/formats/data';
import { fileOfText } from '../../../src/files/tree';
import { analyse } from '../../support/analyse';
import { procedure, Scratch, server, skill, tool, type Files } from '../../support/workspace';

const GET = tool('get_order', 'Get an order by its number.', ['number']);
const NOTES = 'Write release notes from the merged pull requests of a version.';

/** What each client brings to a project, with faults that a writer will want to mend. */
const SETUPS: Record<string, Files> = {
  'claude-code': {
    'CLAUDE.md': '@AGENTS.md\n',
    'CLAUDE.local.md': `Mine.\n\n${procedure('Debugging at home')}`,
    '.claude/rules/api.md': `These rules apply to \`src/\`.\n\n${'Validate every input with care.\n'.repeat(20)}`,
    '.claude/rules/log.md': '---\nglobs: src/**\n---\nLog little.\n',
    '.claude/skills/release-notes/SKILL.md': skill('release-notes', NOTES),
    '.claude/skills/release-notes-copy/SKILL.md': skill('release-notes-copy', NOTES),
    '.claude/settings.json': '{ "permissions": { "allow": ["Bash(ls)",], "deny": ["Bash(rm)"] } }\n',
    '.mcp.json': { mcpServers: { shop: { ...server('tools.json'), alwaysLoad: true } } },
  },
  copilot: {
    '.github/copilot-instructions.md': `Be kind.\n\n${procedure('Publishing')}`,
    '.github/skills/triage/SKILL.md': skill('triage', 'Sorts issues: by age.'),
  },
  codex: {
    '.codex/config.toml': '# Shared.\nmodel_verbosity = "low"\n',
    '.agents/skills/pack/SKILL.md': skill('pack', 'Packs.'),
  },
  opencode: {
    'opencode.json': '{\n  // Shared.\n  "instructions": ["docs/**/*.md"],\n  "permission": "ask"\n}\n',
    '.opencode/skills/write-notes/SKILL.md': skill('write-notes', NOTES),
    '.opencode/skills/notes-write/SKILL.md': skill('notes-write', NOTES),
  },
  gemini: { 'GEMINI.md': `@AGENTS.md\n\n${procedure('Migrating', 60)}` },
  cursor: { '.cursor/rules/db.mdc': `---\nalwaysApply: true\n---\nBe safe.\n\n${procedure('Seeding')}` },
  desk: {
    'context-rent.yaml':
      '# Ours.\nversion: 1\nagents:\n  desk: { model: claude-opus-4-5, system: [AGENTS.md], tools: [tools.json] }\n',
  },
};

const WRAPS = [
  (text: string) => text,
  (text: string) => text,
  (text: string) => `<!-- kit:start -->\n${text}<!-- kit:end -->\n\n`,
  (text: string) => `<details>\n\n${text}</details>\n\n`,
  (text: string) => `${text}See the note.[^1]\n\n`,
];

const projects = fc.record({
  clients: fc.shuffledSubarray(Object.keys(SETUPS), { minLength: 2, maxLength: 4 }),
  ignored: fc.subarray([
    '.claude/',
    '.claude/skills/',
    '.agents/',
    '.github/skills/',
    'docs/',
    '*.local.md',
    'AGENTS.md',
  ]),
  sections: fc.array(fc.record({ wrap: fc.nat(WRAPS.length - 1), steps: fc.constantFrom(12, 20, 60) }), {
    minLength: 2,
    maxLength: 4,
  }),
  canRead: fc.boolean(),
  lineEnd: fc.constantFrom('\n', '\r\n'),
});

function filesOf(scratch: Scratch, ...flags: string[]): Record<string, string> {
  const names = scratch
    .git('ls-files', '-z', '--exclude-standard', ...flags)
    .split('\0')
    .filter(Boolean);
  return Object.fromEntries(names.map((name) => [name, scratch.read(name)]));
}

const stateOf = (scratch: Scratch) => ({
  taken: filesOf(scratch, '--cached', '--others'),
  ignored: filesOf(scratch, '--others', '--ignored'),
});

/** The lines below the front matter of Markdown files. */
const linesOf = (files: Record<string, string>) =>
  new Set(
    Object.entries(files)
      .filter(([name]) => /\.mdc?$/.test(name))
      .flatMap(([, text]) => text.replace(/^---[^]*?\n---/, '').split(/\r?\n/))
      .filter(Boolean),
  );

/** Every setting of every file as `file keys = value`. OpenCode reads a lone action as one for `*`. */
function settingsOf(files: Record<string, string>): string[] {
  const leaves = (at: string, value: any): string[] =>
    typeof value === 'object' && value !== null
      ? Object.entries(value).flatMap(([key, inner]) => leaves(Array.isArray(value) ? at : `${at}.${key}`, inner))
      : [`${at.replace(/\.\*$/, '')} = ${value}`];
  return Object.entries(files)
    .filter(([name]) => /\.(json|yaml|toml)$/.test(name) && !/catalogs|tools/.test(name))
    .flatMap(([name, text]) => leaves(name, parseData(fileOfText(name, text)).value));
}

async function acceptedBy(scratch: Scratch, clients: string[]): Promise<string[]> {
  const reports = await Promise.all(clients.map((client) => analyse(scratch, { client })));
  return reports.flatMap(({ client, items }) =>
    items.filter(({ load, source }) => load !== 'never' && source).map(({ id }) => `${client} ${id}`),
  );
}

describe('every writer, on generated projects', function () {
  this.timeout(300_000);

  it('keeps lines on their side of git, files readable, items accepted and its promise, and ends in one run', async () => {
    const seen = { moves: 0, fixes: 0, settings: 0 };
    const property = fc.asyncProperty(projects, async ({ clients, ignored, sections, canRead, lineEnd }) => {
      const body = sections.map(({ wrap, steps }, n) => WRAPS[wrap]!(procedure(`Job ${n}`, steps))).join('');
      const files: Files = Object.assign(
        {
          'AGENTS.md': `# Shop\n\nBe brief.\n\n${body}## Style\n\nUse tabs.\n\n[^1]: A note.\n`,
          'tools.json': [
            GET,
            { ...GET, name: 'fetch_order' },
            ...(canRead ? [tool('read_file', 'Reads.', ['path'])] : []),
          ],
          'src/a.ts': '',
          '.gitignore': ignored.join('\n'),
        },
        ...clients.map((client) => SETUPS[client]),
      );
      for (const [name, text] of Object.entries(files))
        if (typeof text === 'string') files[name] = text.replaceAll('\n', lineEnd);
      const scratch = new Scratch(files).commit();
      const client = clients[0]!;
      const { optional = [] } = (await scratch.cli('plan', '--client', client, '--json')).json ?? {};
      const moves: string[] = optional.map(({ id }: any) => id).filter((id: string) => id.startsWith('move:'));
      const writers = [
        ['lint', '--fix'],
        ['snapshot', '--measure'],
        ['plan', '--apply', 'safe'],
        ['plan', '--apply', 'all', ...moves],
        ['ceiling', '--reason', 'Slimmed'],
        ['baseline'],
      ];
      for (const [command, ...flags] of writers) {
        const run = () => scratch.cli(command!, '--client', client, '--json', ...flags);
        const [before, accepted] = [stateOf(scratch), await acceptedBy(scratch, clients)];
        const { json, stderr } = await run();
        const after = stateOf(scratch);

        for (const [side, other] of [
          ['taken', 'ignored'],
          ['ignored', 'taken'],
        ] as const) {
          const [had, has, otherHad, otherHas] = [before[side], after[side], before[other], after[other]].map(linesOf);
          for (const line of had!) {
            assert.ok(has!.has(line), `${command}: "${line}" left the ${side} files`);
            assert.ok(otherHad!.has(line) || !otherHas!.has(line), `${command}: "${line}" entered the ${other} files`);
          }
        }
        const old = { ...before.taken, ...before.ignored };
        for (const [name, text] of Object.entries({ ...after.taken, ...after.ignored }))
          if (text !== old[name] && /\.(json|yaml|toml)$/.test(name))
            assert.equal(parseData(fileOfText(path.join(scratch.dir, name), text)).problem, undefined, name);

        const turnedOff = (json?.steps ?? []).flatMap(({ id }: any) => /^(?:off|manual):(.*)/.exec(id)?.[1] ?? []);
        if (command === 'lint' || flags.includes('safe')) {
          const [had, has] = [settingsOf(old), settingsOf({ ...after.taken, ...after.ignored })];
          const isOwn = (setting: string) =>
            turnedOff.some((name: string) => setting.includes(name.replace(/.*\//, '')));
          assert.deepEqual(
            has.filter((setting) => !isOwn(setting)),
            had.filter((setting) => !isOwn(setting)),
            command,
          );
          seen.settings += Number(has.some((setting) => /^opencode.json.permission.skill/.test(setting)));
        }
        const still = await acceptedBy(scratch, clients);
        const lost = accepted.filter(
          (id) => !still.includes(id) && !turnedOff.some((name: string) => id.endsWith(name.replace(/.*\//, '/'))),
        );
        assert.deepEqual(lost, [], command);
        if (command === 'plan') assert.equal(json.after, (await analyse(scratch, { client })).total);
        seen.moves += Number(/"move:/.test(JSON.stringify(json?.steps)));
        seen.fixes += Number(stderr.includes('fixed:'));

        await scratch.cli(command!, '--client', client, '--json', ...flags.filter((flag) => !moves.includes(flag)));
        assert.deepEqual(stateOf(scratch), after, `a second ${command} changed something`);
      }
      fs.rmSync(scratch.base, { recursive: true });
    });
    await fc.assert(property, { seed: 12, numRuns: Number(process.env.RUNS ?? 10), endOnFailure: true });
    assert.ok(seen.moves > 2 && seen.fixes > 2 && seen.settings > 0, JSON.stringify(seen));
  });
});
