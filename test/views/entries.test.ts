import assert from 'node:assert/strict';
import { catalogFindings } from '../../src/views/catalogDocument';
import { sourceRows } from '../../src/views/rows';
import { summarised } from '../../src/views/serverFindings';
import { analyse } from '../support/analyse';
import { ORDER_TOOLS, TYPESCRIPT_SERVER } from '../support/rivals';
import { SPLIT_SERVER } from '../support/splitServer';
import { Scratch, server, skill } from '../support/workspace';

const entries = async (scratch: Scratch, ...flags: string[]) =>
  (await scratch.cli('lint', ...flags)).stdout.split('\n').filter((line) => /^\S.*\]$/.test(line));
const ignoring = (rule: string, subject: string) => ({
  'context-rent.yaml': `ignore:\n  - { rule: ${rule}, subjects: [${subject}], reason: Known }\n`,
});
const pythonTool = (name: string) => `@mcp.tool()\ndef ${name}(key: str):\n    """Runs ${name} on a key."""\n`;

describe('a server in several files', function () {
  this.timeout(60_000);

  it('has one name in lint and tools, its bug first, and one entry for "when not to use"', async () => {
    const scratch = new Scratch(SPLIT_SERVER);
    const [bug, whenNot, ...rest] = await entries(scratch);
    assert.match(bug!, /^src\/water\.ts.*garden\/water_lawn.*\[schema-mismatch\]/);
    assert.match(whenNot!, /3 of 3 tools of garden do not say when not to use them: prune_hedge, sow_seeds and water/);
    assert.deepEqual(rest, []);
    assert.equal((await scratch.cli('tools', '--json')).json.servers[0].name, 'garden');
    assert.match((await scratch.cli('lint', '--all')).stdout, /\n {4}src\/sow\.ts:1: .*garden\/sow_seeds does not say/);
    const { findings } = (await scratch.cli('lint', '--json')).json;
    assert.equal(findings.filter(({ rule }: any) => rule === 'missing-when-not').length, 3);
  });

  it('is one for its count and its waste, also without a manifest', async () => {
    const files = Array.from({ length: 8 }, (_, file) => [
      `tools/part${file}.py`,
      `from app import mcp\n${[...'abcd'].map((letter) => pythonTool(`${letter}${file}x`)).join('')}`,
    ]);
    const app = 'from mcp.server.fastmcp import FastMCP\nmcp = FastMCP("store")\n';
    const { json } = await new Scratch({ ...Object.fromEntries(files), 'app.py': app }).cli('lint', '--json');
    const subjectsOf = (id: string) =>
      json.findings.filter(({ rule }: any) => rule === id).map((it: any) => it.subjects);
    assert.deepEqual([subjectsOf('too-many-tools'), subjectsOf('schema-waste').length], [[['store']], 1]);
  });

  it('comes in whole with any one of its files, apart from tests and other packages', async () => {
    const other = SPLIT_SERVER['src/sow.ts'].replace('sow_seeds', 'ghost');
    const scratch = new Scratch({ ...SPLIT_SERVER, 'test/a.ts': other, 'demo/package.json': {}, 'demo/a.ts': other });
    const opened = (path: string) => analyse(scratch, { openFiles: [scratch.path(path)] });
    const [one, two] = [await opened('src/sow.ts'), await opened('src/water.ts')];
    const messages = ({ analysis }: typeof one) => summarised(analysis).map(({ message }) => message);
    assert.deepEqual(messages(one), messages(two));
    const [garden] = sourceRows(one.analysis)[0]!.children!();
    const { json } = await scratch.cli('tools', 'src', '--json');
    assert.deepEqual([garden!.label, garden!.tokens], ['garden', json.total]);
    assert.deepEqual(
      garden!.children!().map(({ label }) => label),
      json.tools.map(({ name }: any) => name),
    );
    assert.equal((await opened('test/a.ts')).analysis.definedTools.length, 1);
  });

  for (const [subject, left] of [
    ['sow/sow_seeds', /2 of 3 tools/],
    ['garden/sow_seeds', /2 of 3 tools/],
    ['garden', /^$/],
  ] as const) {
    it(`is dismissed as ${subject}, which is a known name even while the code is not read`, async () => {
      const scratch = new Scratch({ ...SPLIT_SERVER, ...ignoring('missing-when-not', subject) });
      assert.match((await entries(scratch)).slice(1).join(), left);
      assert.deepEqual((await analyse(scratch)).problems, []);
    });
  }

  it('is no rival of another package that was only found, unless both are listed', async () => {
    const scratch = new Scratch({
      'a/package.json': { name: 'a' },
      'a/shop.ts': TYPESCRIPT_SERVER.replace(/name: '\w+'/, "name: 'a'"),
      'b/package.json': { name: 'b' },
      'b/shop.ts': TYPESCRIPT_SERVER.replace(/name: '\w+'/, "name: 'b'"),
    });
    const across = async () =>
      (await scratch.cli('lint', '--json')).json.findings
        .filter(({ rule }: any) => rule === 'overlap')
        .map(({ subjects: [one, other] }: any) => one[0] !== other[0]);
    assert.deepEqual(await across(), [false, false]);
    scratch.write({ 'context-rent.yaml': 'sources: ["*/shop.ts"]\n' });
    assert.ok((await across()).includes(true));
  });

  it("is one entry as an agent's code too", async () => {
    const scratch = new Scratch({ ...SPLIT_SERVER, 'context-rent.yaml': 'agents: { bot: { tools: src/*.ts } }\n' });
    assert.match((await entries(scratch)).join('\n'), /3 of 3 tools of bot /);
  });
});

describe('entries', () => {
  const skills = {
    '.claude/skills/pack/SKILL.md': skill('pack', 'Packs the boxes for a move.'),
    '.claude/skills/tune/SKILL.md': skill('tune', 'Tunes an upright piano.'),
    '~/.claude/skills/menu/SKILL.md': skill('menu', 'Plans the meals of a week.'),
  };

  it("has one for the project's skills, which opens into them and is dismissed as one", async () => {
    const { analysis, scratch } = await analyse(skills);
    const shown = summarised(analysis).filter(({ rule }) => rule === 'missing-when-not');
    const [entry, ...others] = shown.filter(({ severity }) => severity !== 'hint');
    assert.match(entry!.message, /^2 of 2 skills do not say when not to use them: pack and tune\.$/);
    assert.deepEqual([others, entry!.related!.length, entry!.covers], [[], 2, [['skills']]]);
    assert.equal(shown.filter(({ offersWhenNot }) => offersWhenNot).length, 3);
    scratch.write(ignoring('missing-when-not', 'skills'));
    assert.deepEqual(await entries(scratch), []);
  });

  it('has none for one skill or one tool alone', async () => {
    const scratch = new Scratch({
      '.claude/skills/pack/SKILL.md': skills['.claude/skills/pack/SKILL.md'],
      'app.py': `from mcp.server.fastmcp import FastMCP\nmcp = FastMCP("store")\n${pythonTool('expire')}`,
    });
    const whenNot = async (...flags: string[]) =>
      (await entries(scratch, ...flags)).filter((line) => line.endsWith('[missing-when-not]'));
    assert.deepEqual(await whenNot(), []);
    assert.equal((await whenNot('--all')).filter((line) => line.includes(' hint: ')).length, 2);
  });

  it('leaves skills as hints where the project asks for that', async () => {
    const scratch = new Scratch({ ...skills, 'context-rent.yaml': 'rules: { missing-when-not: hint }\n' });
    assert.deepEqual(await entries(scratch), []);
  });

  it("dismisses only a tool's own pairs from its catalog, and names them", async () => {
    const names = ['first', 'second', 'third', 'fourth'];
    const mcpServers = Object.fromEntries(names.map((name) => [name, server(`${name}.json`)]));
    const catalogs = Object.fromEntries(names.map((name) => [`${name}.json`, ORDER_TOOLS.slice(0, 1)]));
    const { analysis } = await analyse({ '.mcp.json': { mcpServers }, ...catalogs }, { measure: true });
    const [shown, ...others] = catalogFindings(analysis, 'third').filter(({ rule }) => rule !== 'missing-when-to-use');
    assert.deepEqual(others, []);
    assert.ok(shown!.covers.length > 0 && shown!.covers.every((pair) => pair.includes('third/get_order')));
    assert.match(shown!.covered, /^third\/get_order against \w+\/get_order/);
  });
});
