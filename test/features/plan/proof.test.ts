import assert from 'node:assert/strict';
import { planOf } from '../../../src/features/plan/plan';
import { resolveEdits, type Edit } from '../../../src/formats/edits';
import { withQuotes } from '../../../src/formats/quoting';
import { analyse } from '../../support/analyse';
import { procedure, Scratch, server, skill, tool, type Files } from '../../support/workspace';

const LIST = Array.from({ length: 12 }, (_, n) => `- Run \`make wipe-${n}\` against any of the shared tables.\n`).join(
  '',
);
const REVIEW = 'Review a pull request for bugs, style and missing tests. Use when the user asks for a code review.';
const rule = (text: string, more = '') => `---\nalwaysApply: true\n${more}---\n${text}`;
const twins = (folder: string): Files => ({
  [`${folder}/review-code/SKILL.md`]: skill('review-code', REVIEW),
  [`${folder}/code-review/SKILL.md`]: skill('code-review', REVIEW),
});

async function planFor(source: Files | Scratch, client: string, measure = false) {
  const { session, analysis } = await analyse(source, { client, measure });
  return planOf(session, analysis);
}

describe('a repeat is safe only under the same context', () => {
  const differing: Record<string, [string, string, RegExp]> = {
    'lead-in': [`## Jobs\n\nRun these freely.\n\n${LIST}`, `## Jobs\n\nNever run these.\n\n${LIST}`, /Never.*freely/],
    'closing sentence': [`## Jobs\n\n${LIST}`, `## Jobs\n\n${LIST}\nAll of that is banned.\n`, /banned/],
    'list item that leads in': [`## Jobs\n\n${LIST}`, `## Jobs\n\n- Never do these:\n${LIST}`, /Never/],
    'first item': [`## Jobs\n\n- **Fine**\n${LIST}`, `## Jobs\n\n- **Banned**\n${LIST}`, /Banned/],
    'code block': [`## Jobs\n\n~~~\nENV=dev\n~~~\n\n${LIST}`, `## Jobs\n\n~~~\nENV=live\n~~~\n\n${LIST}`, /live/],
    subsection: [`## Jobs\n\n${LIST}`, `## Jobs\n\n${LIST}\n### Note\n\nAll banned.\n`, /Jobs/],
    'empty heading': [`## Fine\n\n## Jobs\n\n${LIST}`, `## Banned\n\n## Jobs\n\n${LIST}`, /Banned/],
    heading: [`## Allowed\n\n${LIST}`, `## Banned\n\n${LIST}`, /Banned.*Allowed/],
    'outer heading': [`## Dev\n\n### Jobs\n\n${LIST}`, `## Live\n\n### Jobs\n\n${LIST}`, /Live.*Dev/],
    'section before': [`## Jobs\n\n${LIST}`, `## Care\n\nNever run the next section.\n\n## Jobs\n\n${LIST}`, /Jobs/],
    'section after': [`## Jobs\n\n${LIST}\n## Care\n\nThe section above is banned.\n`, `## Jobs\n\n${LIST}`, /Jobs/],
    opening: [`## Jobs\n\n${LIST}`, `What follows is for the sandbox.\n\n## Jobs\n\n${LIST}`, /sandbox/],
  };
  const cases: [string, string, string, RegExp][] = [
    ...Object.entries(differing).map(([name, [a, b, shown]]): [string, string, string, RegExp] => [
      name,
      `# Shop\n\n${a}`,
      rule(`# Shop\n\n${b}`),
      shown,
    ]),
    ['title', `# Staging\n\n${LIST}`, rule(`# Production\n\n${LIST}`), /Production.*Staging/],
    ['scope', `# Shop\n\n${LIST}`, rule(`# Shop\n\n${LIST}`, 'globs: infra/**\n'), /for infra/],
  ];
  for (const [name, original, copy, shown] of cases)
    it(`leaves another ${name} to the user, and shows both`, async () => {
      const { steps, optional } = await planFor({ 'AGENTS.md': original, '.cursor/rules/a.mdc': copy }, 'cursor');
      const isRepeat = ({ id }: { id: string }) => id.startsWith('repeat:');
      assert.deepEqual(steps.filter(isRepeat), []);
      assert.match(optional.find(isRepeat)!.givesUp, shown);
    });

  it('calls a repeat safe only where no other section could comment on it, in any words', async () => {
    const jobs = `## Jobs\n\n${LIST}`;
    const care = '## Vorsicht\n\nNichts davon ausführen.\n\n';
    const isSafe = async (original: string, copy: string) => {
      const { steps } = await planFor({ 'AGENTS.md': original, '.cursor/rules/a.mdc': rule(copy) }, 'cursor');
      return steps.find(({ id }) => id.startsWith('repeat:'))!.safe;
    };
    const [plain, warned] = [`# Shop\n\n${jobs}`, `# Shop\n\n${care}${jobs}`];
    assert.deepEqual(
      [await isSafe(warned, warned), await isSafe(plain, warned), await isSafe(warned, plain)],
      [true, false, false],
    );
  });

  it('removes a whole section, and keeps the text above one that stays', async () => {
    const text = `# Shop\n\nNever run these.\n\n## Tables\n\n${LIST}`;
    const scratch = new Scratch({ 'AGENTS.md': text, '.cursor/rules/a.mdc': rule(`${text}\n## Users\n\n- Drop.\n`) });
    await scratch.cli('plan', '--client', 'cursor', '--apply', 'all');
    assert.match(scratch.read('.cursor/rules/a.mdc'), /Never run these\.\n\n## Users\n\n- Drop\.\n$/);
  });
});

describe('an edit changes its own setting only', () => {
  const refused: [string, string, Omit<Edit, 'path'>][] = [
    ['a.json', '{"a": "ask"}', { type: 'set', keys: ['a', 'b'], value: 1 } as Edit],
    ['a.json', '{"a": ["x"]}', { type: 'set', keys: ['a', 'b'], value: 1 } as Edit],
    ['a.json', '{"a": {"x": 1}}', { type: 'add-to-list', keys: ['a'], value: 'y' } as Edit],
    ['a.toml', 'a = false\n', { type: 'set', keys: ['a', 'b'], value: 1 } as Edit],
    ['a.yaml', 'a: 3\n', { type: 'set', keys: ['a', 'b'], value: 1 } as Edit],
    ['a.json', '{"a": 1}', { type: 'replace', start: 0, end: 1, text: '' } as Edit],
    ['a.md', '<<<<<<< HEAD\na\n=======\nb\n>>>>>>> main\n', { type: 'append-text', text: 'c' } as Edit],
  ];
  for (const [name, text, edit] of refused)
    it(`refuses to ${edit.type} in ${JSON.stringify(text)}`, async () => {
      const { analysis, scratch } = await analyse({ [name]: text });
      const edits = [{ ...edit, path: scratch.path(name) } as Edit];
      assert.throws(() => resolveEdits(analysis.place.tree, edits), /cannot be edited/);
    });

  for (const [permission, kept] of [
    ['ask', { '*': 'ask', skill: { 'review-code': 'deny' } }],
    [{ skill: 'ask' }, { skill: { '*': 'ask', 'review-code': 'deny' } }],
  ])
    it(`keeps OpenCode's permission ${JSON.stringify(permission)}`, async () => {
      const scratch = new Scratch({ 'opencode.json': { permission }, ...twins('.opencode/skills') });
      await scratch.cli('plan', '--apply', 'safe');
      assert.deepEqual(JSON.parse(scratch.read('opencode.json')), { permission: kept });
    });

  it("does not replace an action from the user's own file", async () => {
    const home = { '~/.config/opencode/opencode.json': { permission: { skill: 'ask' } } };
    assert.deepEqual((await planFor({ ...home, ...twins('.opencode/skills') }, 'opencode')).steps, []);
  });

  for (const [written, mended] of [
    ['paths:\n  - **/*.ts # only TS\n', 'paths:\n  - "**/*.ts" # only TS\n'],
    ['globs: **/*.ts # only TS\n', 'paths: "**/*.ts" # only TS\n'],
  ])
    it(`keeps the comment of ${JSON.stringify(written)} outside the glob`, async () => {
      const scratch = new Scratch({ '.claude/rules/ts.md': `---\n${written}---\nNever use any.\n` });
      await scratch.cli('lint', '--fix');
      assert.equal(scratch.read('.claude/rules/ts.md'), `---\n${mended}---\nNever use any.\n`);
    });

  it('quotes only what YAML rejects', () => {
    const valid = 'meta: {a: 1}\ntags: [a, b] # two\nnote: |\n  - *bold* text\nmore: "a:\n  b"\nc: &x 1\nd: *x\n';
    assert.equal(
      withQuotes(`${valid}e: a: b\nf: [*.ts, *.{js,mjs}]\n`),
      `${valid}e: "a: b"\nf: ["*.ts", "*.{js,mjs}"]\n`,
    );
  });
});

describe('turning off a copy', () => {
  const tools = [tool('run_sql', 'Run one statement against the database and return the rows.', ['sql'])];
  const servers = (other: object): Files => {
    const local = ({ command, args, ...rest }: any) => ({ type: 'local', command: [command, ...args], ...rest });
    const first = server('tools.json', 'orders.json');
    return { 'tools.json': tools, 'opencode.json': { mcp: { a: local(first), b: local({ ...first, ...other }) } } };
  };

  it('takes any difference in how a server starts for another server', async () => {
    assert.equal((await planFor(servers({}), 'opencode', true)).steps[0]!.safe, true);
    for (const other of [server('tools.json', 'sales.json'), { environment: { DB: 'sales' } }])
      assert.deepEqual((await planFor(servers(other), 'opencode', true)).steps, []);
  });

  it('leaves two copies with different permissions to the user', async () => {
    const settings = { '.claude/settings.json': { permissions: { deny: ['Skill(code-review)'] } } };
    const { steps, optional } = await planFor({ ...settings, ...twins('.claude/skills') }, 'claude-code');
    assert.deepEqual([steps, optional.length], [[], 1]);
  });

  it('refuses a switch that a later rule overrides', async () => {
    const permission = { skill: { 'review-code': 'allow', '*': 'ask' } };
    const scratch = new Scratch({ 'opencode.json': { permission }, ...twins('.opencode/skills') });
    assert.equal((await scratch.cli('plan', '--apply', 'manual:review-code')).status, 2);
  });

  for (const [where, files] of Object.entries<Files>({
    'the home folder': { '~/.claude/skills/code-review/SKILL.md': skill('code-review', REVIEW) },
    'an ignored folder': {
      '.claude/skills/code-review/SKILL.md': skill('code-review', REVIEW),
      '.gitignore': 'code-review/\n',
    },
  }))
    it(`keeps the team's skill beside one in ${where}`, async () => {
      const scratch = new Scratch({ ...files, '.claude/skills/review-code/SKILL.md': skill('review-code', REVIEW) });
      const { steps } = await planFor(scratch.commit(), 'claude-code');
      assert.deepEqual(
        steps.filter(({ id }) => id === 'manual:review-code'),
        [],
      );
    });
});

describe('files that a generator writes', () => {
  const text = `# Shop\n\n${procedure('Releasing', 40)}## Style\n\nUse tabs.\n`;
  const rulesync = (config: object): Files => ({
    'rulesync.jsonc': config,
    '.rulesync/rules/overview.md': `---\nroot: true\n---\n${text}`,
  });
  const generators: [string, Files][] = [
    ['.rulesync/rules/overview.md', rulesync({ targets: ['claudecode'], features: ['rules'] })],
    ['.rulesync/rules/overview.md', rulesync({ targets: { claudecode: { rules: true } } })],
    ['.ruler/AGENTS.md', { '.ruler/AGENTS.md': text, '.ruler/ruler.toml': 'default_agents = ["claude"]\n' }],
    ['.ai', { '.ai/.lnai-manifest.json': { tools: { claudeCode: { files: [{ path: 'CLAUDE.md' }] } } } }],
  ];
  for (const [source, files] of generators)
    it(`leaves what is made from ${source}, and names that`, async () => {
      const scratch = new Scratch({ ...files, 'CLAUDE.md': text });
      const { json } = await scratch.cli('plan', '--json', '--apply', 'all');
      assert.deepEqual(json.written, []);
      assert.ok(json.notes.join().includes(`CLAUDE.md from ${source},`));
      const { status, stderr } = await scratch.cli('plan', '--move', 'Releasing', '--apply', 'all');
      assert.deepEqual([status, stderr.includes(source), scratch.read('CLAUDE.md')], [2, true, text]);
    });

  it('points a finding to the source, and mends only the rule that was written by hand', async () => {
    const broken = '---\nglobs: src/**\n---\nLog little.\n';
    const scratch = new Scratch({
      ...rulesync({ targets: ['claudecode'], features: ['*'] }),
      '.rulesync/rules/log.md': broken,
      '.claude/rules/log.md': broken,
      '.claude/rules/own.md': broken,
    });
    const { stdout } = await scratch.cli('lint', '--fix');
    assert.match(stdout, /rulesync writes \.claude\/rules\/log\.md from \.rulesync\/rules\/log\.md/);
    assert.equal(scratch.read('.claude/rules/log.md'), broken);
    assert.match(scratch.read('.claude/rules/own.md'), /paths:/);
  });

  it('edits the file of an agent that the generator does not write for', async () => {
    const scratch = new Scratch({ ...rulesync({ targets: ['cursor'] }), 'CLAUDE.md': text });
    assert.equal((await scratch.cli('plan', '--move', 'Releasing', '--apply', 'all')).status, 0);
  });
});

describe('a command that writes', () => {
  const conflict = '<<<<<<< HEAD\na: 1\n=======\na: 2\n>>>>>>> main\n';
  const writers = [['plan', '--apply', 'all'], ['ceiling', '--reason', 'Again'], ['baseline']];
  const others = [['lint', '--fix'], ['snapshot'], ['cases'], ['page', '--out', 'page.html']];
  for (const [name, commands] of [
    ['context-rent.yaml', [...writers, ...others]],
    ['context-rent.catalogs.json', [...writers, ...others]],
    ['.mcp.json', [...writers, ['snapshot']]],
  ] as const)
    it(`exits 2 and writes nothing while ${name} has a merge conflict`, async () => {
      const scratch = new Scratch({ 'CLAUDE.md': procedure('Releasing', 40), [name]: conflict }).commit();
      for (const command of commands) {
        const { status, stderr } = await scratch.cli(...command);
        assert.deepEqual([status, stderr.includes(name)], [2, true], `${command[0]}: ${stderr}`);
      }
      assert.equal(scratch.git('status', '--porcelain'), '');
    });

  it('sets no ceiling without the catalog of a server, unless that is excused', async () => {
    const scratch = new Scratch({ 'CLAUDE.md': 'Be brief.\n', '.mcp.json': { mcpServers: { db: server('x.json') } } });
    const { status, stderr } = await scratch.cli('ceiling', '--reason', 'First');
    assert.deepEqual([status, scratch.exists('context-rent.yaml')], [2, false]);
    assert.match(stderr, /db has not been measured/);
    scratch.write({ 'context-rent.yaml': 'unmeasured:\n  - { server: db, reason: It needs a login }\n' });
    assert.equal((await scratch.cli('ceiling', '--reason', 'First')).status, 0);
  });
});
