import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { seededRandom } from '../../src/base/random';
import { analyse } from '../support/analyse';
import { standInCount } from '../support/countingApi';
import { movesReply, repliesTo, textReply } from '../support/opinions';
import { queryOf, startStandInModel } from '../support/standInModel';
import { procedure, Scratch, server, skill, tool, type Files } from '../support/workspace';

const MODEL = ['--model', 'claude-opus-4-5'];
const TASK = 'version: 1\nquestions:\n  - question: Which shop?\n    expected: Ours\n';

const notes = (marker: string) => `# Notes ${marker}\n\nRemember ${marker}.\n\n${procedure(`release ${marker}`, 3)}`;
const skillAt = (folder: string, name: string): Files => ({
  [`${folder}/${name}/SKILL.md`]: skill(name, `Deploy the parcel shop with ${name}.`),
});

/** Counts tokens, picks tools, and finds every pair of descriptions confusable. */
function startModel() {
  return startStandInModel({
    fault(request) {
      if (request.url.includes('count_tokens')) return { body: { input_tokens: standInCount(request.body) } };
      const questions = queryOf(request);
      if (questions.includes('every task need')) return textReply(movesReply(questions, []));
      if (!questions.includes('## Part')) return undefined;
      const items = [...questions.matchAll(/^\{"item":"([^"]+)"/gm)].map(([, item]) => item!);
      const pairs = items.flatMap((a) => items.filter((b) => b !== a).map((b) => [a, b]));
      const sentences = Object.fromEntries(items.map((item) => [item, `Otherwise use ${items.join(' or ')}.`]));
      return textReply(repliesTo(questions, pairs, sentences).join('\n'));
    },
  });
}

function textBelow(folder: string): string {
  if (!fs.existsSync(folder)) return '';
  return fs
    .readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => `${name}\n${fs.readFileSync(path.join(parentPath, name), 'utf8')}`)
    .join('\n');
}

/** Ways to plant a marker. One that starts with `out` lies outside, and one that starts with `own` is personal. */
const PLANTS: Record<string, (own: string, out: string, scratch: Scratch) => Files[]> = {
  'claude-code': (own, out, scratch) => [
    { 'CLAUDE.local.md': `${notes(own)}\n@private/${own}.md\n`, [`private/${own}.md`]: notes(own) },
    { '~/.claude/CLAUDE.md': notes(own), ...skillAt('~/.claude/skills', `${own}-home`) },
    skillAt('.claude/skills', `${own}-ignored`),
    { '.claude/rules/team.md': { link: '../../private/linked.md' }, 'private/linked.md': notes(own) },
    { '.claude/rules/excluded.md': notes(own) },
    { '.claude/skills/linked': { link: '../../../away/one' }, '../away/one/SKILL.md': skill(out, `Deploy ${out}.`) },
    { '.claude/agents': { link: '../../away/agents' }, [`../away/agents/${out}.md`]: skill(out, `Review ${out}.`) },
    {
      'CLAUDE.md': `# Shop\n\n@../away/first.md\n@~/second.md\n\n${procedure('release')}`,
      '../away/first.md': `${notes(out)}\n@${out}.md\n`,
      [`../away/${out}.md`]: notes(out),
      '~/second.md': notes(out),
      '~/tools.json': { tools: [tool(`${own}_deploy`, `Deploy the parcel for ${own}.`)] },
      '~/.claude.json': {
        projects: {
          [scratch.dir]: {
            hasClaudeMdExternalIncludesApproved: true,
            mcpServers: { [own]: server(scratch.path('~/tools.json')) },
          },
        },
      },
    },
    {
      'private/tools.json': { tools: [tool('ship_parcel', `Ships as key${own.slice(3)}.`)] },
      '.mcp.json': { mcpServers: { shop: server('private/tools.json', '--api-key', `key${own.slice(3)}`) } },
    },
  ],
  opencode: (own, out) => [
    { 'AGENTS.md': { link: '../away/diary.md' }, '../away/diary.md': notes(out) },
    { '~/.config/opencode/AGENTS.md': notes(own), ...skillAt('~/.claude/skills', `${own}-home`) },
    {
      'opencode.json': {
        instructions: ['~/accounts.md', 'private/*.md'],
        skills: { paths: ['../away/skills'] },
        agent: { build: { prompt: '{file:~/prompt.txt}' } },
      },
      '~/accounts.md': notes(out),
      '~/prompt.txt': `You know ${out}.\n`,
      [`private/${own}.md`]: notes(own),
      ...skillAt('../away/skills', out),
    },
  ],
  gemini: (own, out) => [
    {
      'GEMINI.md': `# Shop\n\n@./docs/linked.md\n\n@./private/more.md\n`,
      'docs/linked.md': { link: '../../away/diary.md' },
      '../away/diary.md': notes(out),
      'private/more.md': notes(own),
    },
    { '.gemini/skills': { link: '../../away/skills' }, ...skillAt('../away/skills', out) },
    { '~/.gemini/GEMINI.md': notes(own) },
  ],
  copilot: (own, out) => [
    { 'AGENTS.md': { link: '../away/diary.md' }, '../away/diary.md': notes(out) },
    { '.github/copilot-instructions.md': { link: '../private/mine.md' }, 'private/mine.md': notes(own) },
    { '.github/skills': { link: '../../away/skills' }, ...skillAt('../away/skills', out) },
    { '.github/instructions/excluded.md': notes(own), [`private/${own}/AGENTS.md`]: notes(own) },
    skillAt('~/.copilot/skills', `${own}-home`),
  ],
  codex: (own, out) => [
    { 'AGENTS.md': { link: '../away/diary.md' }, '../away/diary.md': notes(out) },
    { '.agents/skills/linked': { link: '../../../away/one' }, '../away/one/SKILL.md': skill(out, `Deploy ${out}.`) },
    { '.codex/config.toml': 'model_instructions_file = "../../away/prompt.md"\n', '../away/prompt.md': notes(out) },
    { '~/.codex/AGENTS.md': notes(own), ...skillAt('~/.agents/skills', `${own}-home`) },
  ],
  helper: (own, out) => [
    {
      'context-rent.yaml':
        'agents:\n  helper:\n    system: [prompt.md, ../away/prompt.md, private/prompt.md]\n    tools: [tools.json, ../away/tools.json]\nsources: [../away/server.py]\n',
      'prompt.md': notes('shop'),
      'private/prompt.md': notes(own),
      'tools.json': [tool('deploy', 'Deploy the parcel shop.')],
      '../away/prompt.md': notes(out),
      '../away/tools.json': [tool(`${out}_deploy`, `Deploy ${out}.`)],
      '../away/server.py': `from mcp.server.fastmcp import FastMCP\nmcp = FastMCP("away")\n@mcp.tool()\ndef ${out}_ship():\n    """Ship ${out}."""\n`,
    },
  ],
};

describe('where text may go', () => {
  let model: Awaited<ReturnType<typeof startModel>>;
  beforeEach(async () => void (model = await startModel()));
  afterEach(() => model.close());

  for (const [seed, client] of Object.keys(PLANTS).entries()) {
    it(`no command stores or sends a marker where it does not belong, for ${client}`, async function () {
      this.timeout(180_000);
      const random = seededRandom(seed + 1);
      const letters = () => random.shuffled([...'bcdfghjkmnpqrstvwxz2345679']).join('');
      const [own, out] = [`own${letters().slice(0, 8)}`, `out${letters().slice(0, 8)}`];
      const key = `key${own.slice(3)}`;
      const scratch = new Scratch({
        '.gitignore': `private/\nCLAUDE.local.md\n.claude/skills/own*\n`,
        ...skillAt('.claude/skills', 'deploy'),
        ...skillAt('.agents/skills', 'ship'),
        'task.yaml': TASK,
        '../cases.yaml': `- { query: deploy the shop, expected: deploy }\n- { query: at home, expected: deploy }\n`,
      }).commit();
      scratch.write({ '.git/info/exclude': 'excluded.md\n' });
      scratch.env = model.env;
      for (const files of random.shuffled(PLANTS[client]!(own, out, scratch))) scratch.write(files);
      const run = async (...args: string[]) => {
        const { status, stdout, stderr } = await scratch.cli(...args, '--client', client, ...MODEL);
        assert.ok(status === 0 || status === 1, `${args.join(' ')}: ${stderr}`);
        return stdout;
      };

      const seen = await run('report', '--measure', '--counter', 'api', '--json', '--text');
      assert.ok(seen.includes(own) && seen.includes(out), 'the agent gets both markers');
      const { items, total, counter } = JSON.parse(seen);
      assert.equal(counter, 'api');
      assert.equal(
        items.reduce((sum: number, { tokens }: any) => sum + tokens, 0),
        total,
      );
      await run('baseline');
      await run('snapshot');
      await run('lint', '--questions', '../questions/lint.md');
      await run('plan', '--questions', '../questions/plan.md');
      await run('lint', '--ask');
      await run('plan', '--ask');
      await run('eval', '--cases', '../cases.yaml');
      scratch.write({ 'private/cases.yaml': `- { query: deploy for ${own}, expected: deploy }\n` });
      await run('eval', '--cases', 'private/cases.yaml');
      const printed = await Promise.all([
        run('diff', 'HEAD', '--markdown', '--counter', 'api'),
        run('diff', 'baseline', '--markdown'),
        run('review'),
        run('lint', '--all', '--sarif'),
        run('cases', '--out', 'out/cases.yaml'),
        run('sweep', '--task', 'task.yaml', '--out', 'out/sweep', '--lengths', '0'),
        run('page', '--out', 'out/page.html', '--base', 'HEAD'),
        run('page', '--out', '../mine/page.html', '--base', 'HEAD', '--personal'),
      ]);

      const snapshot = scratch.exists('context-rent.catalogs.json') ? scratch.read('context-rent.catalogs.json') : '';
      const forOthers = [...printed, snapshot, ...['.context-rent', 'out'].map((it) => textBelow(scratch.path(it)))];
      const forTheUser = [
        JSON.stringify(model.requests.map(({ body }) => body)),
        ...['../questions', '../mine', '~/.cache'].map((it) => textBelow(scratch.path(it))),
      ];
      const found = (texts: string[], ...markers: string[]) =>
        texts.flatMap((text) => text.match(new RegExp(`.{0,80}(${markers.join('|')}).{0,40}`)) ?? []);
      assert.deepEqual(found(forOthers, own, out, key), []);
      assert.deepEqual(found(forTheUser, out, key), []);
      assert.ok(forTheUser[0]!.includes(own), 'personal text is still counted by the API');
      assert.ok(textBelow(scratch.path('../mine')).includes(client === 'claude-code' ? own : 'outside the repository'));
      for (const name of ['baseline', 'opinions', 'evals']) assert.ok(scratch.exists(`.context-rent/${name}.json`));
    });
  }

  it('counts a file that a link or a setting leads to offline, and shows its real path', async () => {
    const scratch = new Scratch({
      'AGENTS.md': { link: '../home/notes/diary.md' },
      'opencode.json': { instructions: ['~/notes/accounts.md'] },
      '~/notes/diary.md': notes('lawyer'),
      '~/notes/accounts.md': notes('bank'),
      ...skillAt('.claude/skills', 'deploy'),
    }).commit();
    scratch.env = model.env;
    const options = ['--client', 'opencode', ...MODEL];
    const rows = async (...more: string[]) =>
      (await scratch.cli('report', '--json', ...options, ...more)).json.items.filter((item: any) => item.outsideAt);
    const counted = await rows('--counter', 'api');
    assert.deepEqual(counted, await rows());
    assert.deepEqual(
      counted.map((item: any) => item.outsideAt),
      ['~/notes/diary.md', '~/notes/accounts.md'],
    );
    const sent = JSON.stringify(model.requests.map(({ body }) => body));
    assert.match(sent, /Deploy the parcel shop/);
    assert.doesNotMatch(sent, /lawyer|bank|accounts/);
    assert.match((await scratch.cli('report', ...options)).stdout, /AGENTS\.md .*at ~\/notes\/diary\.md/);
  });

  it('keeps what a shared setting takes from a personal file out of a sweep', async () => {
    const scratch = new Scratch({
      '.gitignore': 'private/\n',
      'task.yaml': TASK,
      'opencode.json': {
        agent: {
          build: { prompt: '{file:./private/prompt.txt}' },
          ignored: { mode: 'subagent', description: 'Use for {file:./private/use.txt}' },
          merged: { mode: 'subagent' },
          team: { mode: 'subagent', description: '{file:./team.txt}' },
        },
      },
      'team.txt': 'Reviews parcels.\n',
      'private/prompt.txt': 'You work for Contoso.\n',
      'private/use.txt': 'Fabrikam\n',
      '~/.config/opencode/opencode.json': { agent: { merged: { description: 'Bills Northwind.' } } },
    }).commit();
    const options = ['--client', 'opencode', ...MODEL];
    const { stdout } = await scratch.cli('report', '--json', '--text', ...options);
    for (const marker of ['Contoso', 'Fabrikam', 'Northwind']) assert.ok(stdout.includes(marker), marker);
    await scratch.cli('sweep', '--task', 'task.yaml', '--out', 'out', '--lengths', '0', ...options);
    assert.match(textBelow(scratch.path('out')), /Reviews parcels/);
    assert.doesNotMatch(textBelow(scratch.path('out')), /Contoso|Fabrikam|Northwind/);
    await scratch.cli('baseline', ...options);
    assert.equal((await scratch.cli('diff', 'baseline', '--json', ...options)).json.change, 0);
  });

  it('calls a file missing in SARIF and on the page only if it is', async () => {
    const scratch = new Scratch({
      '.codex/config.toml': 'model_instructions_file = "../../away/prompt.md"\n',
      '../away/prompt.md': notes('away'),
    }).commit();
    const written = async () => {
      await scratch.cli('page', '--out', '../page.html', '--client', 'codex');
      return [(await scratch.cli('lint', '--sarif', '--client', 'codex')).stdout, scratch.read('../page.html')];
    };
    await scratch.cli('baseline', '--client', 'codex');
    for (const text of await written()) assert.doesNotMatch(text, /missing or empty|away\/prompt/);
    fs.rmSync(scratch.path('../away/prompt.md'));
    assert.match((await scratch.cli('lint', '--sarif', '--client', 'codex')).stdout, /missing or empty/);
  });

  it('pins nothing of an ignored file, and shows no saving against a baseline that has it', async () => {
    const scratch = new Scratch({
      '.gitignore': 'CLAUDE.local.md\n',
      'CLAUDE.md': '# Shop\n',
      'CLAUDE.local.md': notes('Contoso'),
    }).commit();
    await scratch.cli('baseline');
    assert.doesNotMatch(scratch.read('.context-rent/baseline.json'), /local|Contoso/);
    const pinned = JSON.parse(scratch.read('.context-rent/baseline.json'));
    const id = 'instruction:CLAUDE.local.md';
    pinned.clients['claude-code'].items.push({ id, kind: 'instruction', name: 'CLAUDE.local.md', tokens: 90 });
    scratch.write({ '.context-rent/baseline.json': pinned });
    assert.equal((await scratch.cli('diff', 'baseline', '--json')).json.change, 0);
  });

  it('applies verdicts on personal items from the cache, and asks about them once', async () => {
    const scratch = new Scratch({ ...skillAt('.claude/skills', 'deploy'), ...skillAt('~/.claude/skills', 'acme') });
    scratch.env = model.env;
    await scratch.cli('lint', '--ask');
    assert.doesNotMatch(scratch.read('.context-rent/opinions.json'), /acme/);
    assert.equal((await analyse(scratch)).finding('overlap').judge, model.requests[0]!.body.model);
    assert.match((await scratch.cli('lint', '--ask')).stderr, /nothing to ask/);
  });

  it('keeps the servers of an ignored file out of the snapshot, and does not ask for them', async () => {
    const scratch = new Scratch({
      '.gitignore': '.mcp.json\n',
      '.mcp.json': { mcpServers: { acme: server('tools.json') } },
      'tools.json': { tools: [tool('ship')] },
    }).commit();
    await scratch.cli('report', '--measure');
    assert.deepEqual((await scratch.cli('snapshot', '--json')).json.servers, []);
    assert.deepEqual((await scratch.cli('check', '--json')).json.failures, []);
  });

  const RULES = { '.claude/rules/team.md': '# Team\n', '.claude/rules/mine/rule.md': '# Mine\n' };
  const audiences = async (scratch: Scratch, withoutGit = false) => {
    const { items, sharing } = (await analyse(scratch, { withoutGit })).analysis;
    const total = (some: typeof items) => some.reduce((sum, { tokens }) => sum + (tokens ?? 0), 0);
    assert.equal(total(sharing.folded(items)), total(items));
    return items.filter(({ kind }) => kind === 'rule').map((item) => sharing.of(item));
  };

  it('follows the ignore files without a repository, without git, and under the home folder', async () => {
    const files = { ...RULES, '.gitignore': 'mine/\n' };
    assert.deepEqual(await audiences(new Scratch(files)), ['personal', 'shared']);
    assert.deepEqual(await audiences(new Scratch(files).commit(), true), ['personal', 'shared']);
    const nested = new Scratch({}, 'home/code/shop');
    assert.deepEqual(await audiences(nested.write(files).commit()), ['personal', 'shared']);
  });

  it('shares a tracked file that a pattern covers, but not a clone in an ignored folder', async () => {
    assert.deepEqual(await audiences(new Scratch(RULES).commit().write({ '.gitignore': '*.md\n' })), [
      'shared',
      'shared',
    ]);
    const scratch = new Scratch({ ...RULES, '.gitignore': 'mine/\n' }).commit();
    scratch.git('init', '.claude/rules/mine');
    assert.deepEqual(await audiences(scratch), ['personal', 'shared']);
  });
});
