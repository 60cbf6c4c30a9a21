import assert from 'node:assert/strict';
import fc from 'fast-check';
import { mentionsIn } from '../../src/clients/gemini/importSyntax';
import { settingsPaths } from '../../src/clients/gemini/settings';
import { fileOfText } from '../../src/files/tree';
import { analyse } from '../support/analyse';
import { Scratch, server, skill, tool, type Files } from '../support/workspace';

const SETTINGS = '.gemini/settings.json';
const gemini = (source: Files | Scratch, options = {}) => analyse(source, { client: 'gemini', ...options });
const many = (count: number, name: (index: number) => string) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [name(index), '']));
const occurrences = (text: string, word: string) => text.split(word).length - 1;

describe('Gemini CLI', () => {
  describe('context files', () => {
    it('reports an AGENTS.md that is not read, and the fix keeps the comments and the other names', async () => {
      const before = await gemini({
        'AGENTS.md': 'Use tabs.',
        [SETTINGS]: '// Ours.\n{ "context": { "fileName": "TEAM.md" } }\n',
        'TEAM.md': 'Be brief.',
      });
      assert.equal(before.item('instruction:AGENTS.md').load, 'never');
      const after = await before.fix('hidden-instructions');
      assert.match(after.sent, /Be brief\.\s+Use tabs\./);
      assert.match(after.scratch.read(SETTINGS), /^\/\/ Ours\./);
      assert.deepEqual(after.problems, []);
    });

    it('sends a linked file once', async () => {
      const report = await gemini({
        'AGENTS.md': 'Use tabs.',
        'GEMINI.md': { link: 'AGENTS.md' },
        [SETTINGS]: { context: { fileName: 'AGENTS.md' } },
      });
      assert.equal(occurrences(report.sent, 'Use tabs.'), 1);
      assert.deepEqual(report.problems, []);
    });

    it('mends a link that was checked out as text', async () => {
      const before = await gemini({ 'AGENTS.md': 'Use tabs.', 'GEMINI.md': 'AGENTS.md' });
      assert.deepEqual(before.problems, ['link-as-text']);
      const after = await before.fix('link-as-text');
      assert.equal(after.item('import:AGENTS.md').text, 'Use tabs.');
      assert.deepEqual(after.problems, []);
    });

    for (const [name, files] of Object.entries<Files>({
      'imported twice': { 'GEMINI.md': '@AGENTS.md and @AGENTS.md' },
      'imported and named': {
        'GEMINI.md': '@AGENTS.md',
        [SETTINGS]: { context: { fileName: ['GEMINI.md', 'AGENTS.md'] } },
      },
    }))
      it(`counts a file twice that is ${name}, until the fix`, async () => {
        const before = await gemini({ 'AGENTS.md': 'Use tabs.', ...files });
        assert.equal(occurrences(before.sent, 'Use tabs.'), 2);
        const after = await before.fix('sent-twice');
        assert.equal(occurrences(after.sent, 'Use tabs.'), 1);
        assert.deepEqual(after.problems, []);
      });

    it('follows imports five deep, and neither in code nor out of the project', async () => {
      const chain = Object.fromEntries([1, 2, 3, 4, 5, 6].map((n) => [`n${n}.md`, `Level ${n}. @n${n + 1}.md`]));
      const report = await gemini({ 'GEMINI.md': '@n1.md `@n6.md` @../home/a.md', '~/a.md': 'Private.', ...chain });
      assert.match(report.sent, /Level 5/);
      assert.doesNotMatch(report.sent, /Level 6|Private/);
    });

    it('stops at the limit on imports that multiply', async () => {
      const report = await gemini({ 'GEMINI.md': '@a.md '.repeat(40), 'a.md': '@b.md '.repeat(40), 'b.md': 'Hello.' });
      assert.equal(report.item('import:Further imports of GEMINI.md').tokens, null);
    });

    it('pairs backticks as a lazy search for the same run would', () => {
      const texts = fc.array(fc.constantFrom('`', '``', '```', ' @a ', '\n'), { maxLength: 14 });
      fc.assert(
        fc.property(texts, (parts) => {
          const text = parts.join('');
          const outside = text.replace(/(`+)[^]*?\1/g, '');
          assert.equal(mentionsIn(fileOfText('/a.md', text)).length, occurrences(outside, '@a'));
        }),
        { seed: 1, numRuns: 500 },
      );
    });
  });

  describe('the folder tree', () => {
    const treeOf = async (files: Files) => (await gemini(files)).item('built-in:Folder tree');

    it("stops growing at 200 entries, and is not the project's", async () => {
      const [full, overfull] = [
        await treeOf(many(201, (n) => `f${1000 + n}`)),
        await treeOf(many(400, (n) => `f${1000 + n}`)),
      ];
      assert.ok(full.tokens! > 1000);
      // The two differ only in the random name of the scratch folder.
      assert.ok(Math.abs(overfull.tokens! - full.tokens!) < 20);
      assert.deepEqual([full.scope, full.text], ['built-in', '']);
    });

    it('heeds .geminiignore anywhere, and .gitignore only in a repository', async () => {
      const logs = many(50, (n) => `logs/${n}.log`);
      assert.ok((await treeOf({ ...logs, '.geminiignore': 'logs/' })).tokens! < 150);
      assert.ok((await treeOf({ ...logs, '.gitignore': 'logs/' })).tokens! > 250);
      assert.ok((await treeOf({ ...logs, '.gitignore': 'logs/', '.git/HEAD': '' })).tokens! < 150);
    });

    it('is turned off by its lever', async () => {
      const before = await gemini({ 'GEMINI.md': 'Use tabs.' });
      const after = await before.apply(before.analysis.setup.levers[0]!.edits);
      assert.equal(after.total, before.total - before.item('built-in:Folder tree').tokens!);
    });
  });

  describe('skills and subagents', () => {
    it("reads a byte order mark, CRLF, an unquoted colon and other clients' keys in silence", async () => {
      const report = await gemini({
        '.gemini/skills/a/SKILL.md': `\ufeff${skill('a', 'Ships a build.').replaceAll('\n', '\r\n')}`,
        '.gemini/skills/b/SKILL.md': '---\nname: b\ndescription: Triage a bug. Use when: unlabelled\n---\n',
        '.agents/skills/c/SKILL.md': '---\nname: c\ndescription: Bills.\ncontext: fork\nx-team: billing\n---\n',
      });
      for (const text of ['>Ships a build.<', '>Triage a bug. Use when: unlabelled<', '>Bills.<'])
        assert.ok(report.sent.includes(text), text);
      assert.deepEqual(report.problems, []);
    });

    it('lists a skill once when one folder links to the other', async () => {
      const report = await gemini({
        '.agents/skills/a/SKILL.md': skill('a', 'Ships a build.'),
        '.gemini/skills': { link: '../.agents/skills' },
      });
      assert.equal(report.items.filter(({ kind }) => kind === 'skill').length, 1);
    });

    it('rejects a subagent with an unquoted colon until it is quoted, and one with a foreign key', async () => {
      const before = await gemini({
        '.gemini/agents/a.md': '---\nname: a\ndescription: Triage. Use when: unlabelled\n---\n',
        '.gemini/agents/b.md': '---\nname: b\ndescription: Paints.\ncolor: red\n---\n',
      });
      assert.equal(before.item('subagent:a').load, 'never');
      const after = await before.fix('rejected');
      assert.equal(after.item('subagent:a').load, 'always');
      assert.match(after.finding('rejected').message, /"color"/);
    });
  });

  describe('settings and servers', () => {
    it('follows the variables that turn off parts of the prompt', async () => {
      const scratch = new Scratch().commit();
      const withOff = (section: string, value = '0') => {
        scratch.env = { [`GEMINI_PROMPT_${section}`]: value };
        return gemini(scratch);
      };
      const { total, complete } = await withOff('PREAMBLE', '1');
      assert.ok(complete);
      for (const section of ['GIT', 'AGENTSKILLS', 'AGENTCONTEXTS', 'COREMANDATES']) {
        const report = await withOff(section);
        assert.deepEqual([report.total < total - 300, report.complete], [true, section !== 'COREMANDATES'], section);
      }
    });

    it('rejects a trailing comma, with a fix, and a byte order mark', async () => {
      const before = await gemini({ [SETTINGS]: '// Ours.\n{ "model": { "name": "flash" }, }' });
      assert.deepEqual(before.problems, ['broken-file']);
      assert.equal((await before.fix('broken-file')).model, 'gemini-3.8-flash');
      assert.match((await gemini({ [SETTINGS]: '\ufeff{}' })).finding('broken-file').message, /byte order mark/);
    });

    it('has a working switch for each tool, server, skill and subagent', async () => {
      const scratch = new Scratch({
        'shop.json': { tools: [tool('find'), tool('drop')] },
        '.gemini/skills/a/SKILL.md': skill('a', 'Ships a build.'),
        '.gemini/agents/b.md': skill('b', 'Reviews a change.'),
      });
      scratch.write({ [SETTINGS]: { mcpServers: { shop: server(scratch.path('shop.json')) } } });
      let report = await gemini(scratch, { measure: true });
      for (const id of ['tool:shop/drop', 'server:shop', 'skill:a', 'subagent:b']) {
        assert.equal(report.item(id).load, 'always');
        report = await report.apply(report.analysis.setup.items.find((item) => item.id === id)!.offSwitch!);
        assert.equal(report.item(id).load, 'never');
      }
    });

    it('replaces a switch that is ignored', async () => {
      const before = await gemini({ [SETTINGS]: { mcpServers: { shop: { command: 'shop', disabled: true } } } });
      assert.equal(before.item('server:shop').tokens, null);
      assert.equal((await before.fix('ignored-switch')).item('server:shop').load, 'never');
    });

    it('expands its own variables, also from .env, and keeps secrets from a server', async () => {
      const scratch = new Scratch({
        '.env': 'REGION=north\n',
        [SETTINGS]: {
          mcpServers: {
            good: { command: 'shop', args: ['${DIR:-docs}', '$REGION', '{env:KEY}'] },
            bad: { command: 'shop', args: ['${input:key}'] },
          },
        },
      });
      scratch.env = { SHOP_TOKEN: 'hidden', COLOUR: 'red' };
      const report = await gemini(scratch);
      const { launch, inheritedEnv } = report.analysis.setup.servers[0]!.definition;
      assert.deepEqual(launch.transport === 'stdio' && launch.args, ['docs', 'north', '{env:KEY}']);
      assert.deepEqual([inheritedEnv.SHOP_TOKEN, inheritedEnv.COLOUR], [undefined, 'red']);
      assert.deepEqual(report.analysis.setup.servers[1]!.definition.unset, ['${input:key}']);
    });

    it('knows where settings are on Windows and macOS', () => {
      assert.deepEqual(settingsPaths({ platform: 'win32', home: 'C:\\Users\\Zoë', env: {} }, 'D:\\shop'), [
        'C:\\ProgramData\\gemini-cli\\system-defaults.json',
        'C:\\Users\\Zoë\\.gemini\\settings.json',
        'D:\\shop\\.gemini\\settings.json',
        'C:\\ProgramData\\gemini-cli\\settings.json',
      ]);
      const mac = { platform: 'darwin', home: '/Users/me', env: { GEMINI_CLI_HOME: '/Volumes/work' } } as const;
      assert.deepEqual(settingsPaths(mac, '/shop').slice(1), [
        '/Volumes/work/.gemini/settings.json',
        '/shop/.gemini/settings.json',
        '/Library/Application Support/GeminiCli/settings.json',
      ]);
    });
  });
});
