import assert from 'node:assert/strict';
import fc from 'fast-check';
import { repeatLevers } from '../../../src/features/plan/repeats';
import { clientsOfProject } from '../../../src/features/trial';
import { analyse } from '../../support/analyse';
import type { Files } from '../../support/workspace';

const list = (word: string, count = 12, marker = '-') =>
  Array.from({ length: count }, (_, n) => `${marker} Check the ${word} number ${n} and write it in the log.\n`).join(
    '',
  );
const CRATES = `## Crates\n\n${list('crate')}`;
const OWN = `## Pallets\n\n${list('pallet', 20)}`;
const rule = (text: string) => `---\nalwaysApply: true\n---\n${text}`;

async function open(files: Files, client = 'cursor') {
  const result = await analyse(files, { client });
  const levers = repeatLevers(await clientsOfProject(result.session, result.analysis));
  const found = result.findings.filter(({ rule }) => rule === 'repeated-text');
  const applied = async (name: string) => (await result.apply(levers.flatMap(({ edits }) => edits))).scratch.read(name);
  return { ...result, levers, found, applied };
}

describe('repeated-text', () => {
  it('names both places, whatever the markers and line ends', async () => {
    const copy = `${OWN}\n## Crates\n\n${list('crate', 12, '*  ')}`.replaceAll('\n', '\r\n');
    const { found } = await open({ 'AGENTS.md': `# Shop\n\n${CRATES}`, '.cursor/rules/a.mdc': rule(copy) });
    assert.deepEqual(
      found.map(({ subjects, source, related }) => [subjects, source!.line, source!.endLine, related![0]!.source.line]),
      [[['.cursor/rules/a.mdc', 'AGENTS.md'], 27, 27, 3]],
    );
    assert.ok(found[0]!.saves! > 100);
  });

  it('passes a short block under different headings', async () => {
    const text = Array.from({ length: 40 }, (_, n) => `## Tool ${n}\n\nExample:\n\n\`\`\`\nmake all\n\`\`\`\n`).join(
      '\n',
    );
    assert.deepEqual((await open({ 'AGENTS.md': text })).found, []);
  });

  it('passes the same list after a different sentence', async () => {
    assert.deepEqual((await open({ 'AGENTS.md': `By day:\n${list('crate')}\nBy night:\n${list('crate')}` })).found, []);
  });

  it('passes a copy past the cut-off', async () => {
    assert.deepEqual((await open({ 'AGENTS.md': `${CRATES}\n${list('box', 800)}\n${CRATES}` }, 'codex')).found, []);
  });

  it('leaves to sent-twice what that says', async () => {
    const { problems, found } = await open({ 'AGENTS.md': CRATES, 'CLAUDE.md': `${CRATES}\n\n` }, 'copilot');
    assert.deepEqual([problems, found], [['sent-twice'], []]);
  });
});

describe('removing repeated text', () => {
  it('keeps what differs, with the lines that it needs', async () => {
    const version = (word: string) =>
      `# Shop\n\n${CRATES}\n## Sizes\n\n| Box | Size |\n|---|---|\n| Small | 1 |\n| Large | ${word} |\n\n` +
      `- Tape\n  - is brown\n  - is ${word}\n- Glue\n\nRun:\n\n\`\`\`sh\nmake\nmake ${word}\n\`\`\`\n\n<notes>\nBe kind.\n</notes>\n`;
    const { levers, applied } = await open({
      'AGENTS.md': version('old'),
      '.cursor/rules/a.mdc': rule(version('new').replace('Shop', 'Store')),
    });
    assert.equal(levers[0]!.optional, true);
    assert.equal(
      await applied('.cursor/rules/a.mdc'),
      rule(
        '# Store\n\nSee also `AGENTS.md`.\n\n## Sizes\n\n| Box | Size |\n|---|---|\n| Large | new |\n\n' +
          '- Tape\n  - is new\n\nRun:\n\n```sh\nmake\nmake new\n```\n',
      ),
    );
  });

  it('leaves a pointer under a heading that differs', async () => {
    const { applied } = await open({ 'AGENTS.md': `${CRATES}\n## Returns\n\n${list('crate')}` });
    assert.equal(await applied('AGENTS.md'), `${CRATES}\n## Returns\n\nSee "Crates" above.\n`);
  });

  it('writes no English into another language', async () => {
    const text = `# Tienda\n\n${'Revisa la caja y escribe el resultado en el registro de la tienda. '.repeat(9)}\n`;
    const { applied } = await open({ 'AGENTS.md': text, '.cursorrules': text });
    assert.equal(await applied('.cursorrules'), '# Tienda\n\n→ `AGENTS.md`\n');
  });

  it('imports the original for an agent that reads only the copy', async () => {
    const { levers, applied } = await open({ 'AGENTS.md': CRATES, 'CLAUDE.md': `${CRATES}\n## Claude\n\nBe brief.\n` });
    assert.deepEqual([levers[0]!.safe, levers[0]!.optional], [false, undefined]);
    assert.equal(await applied('CLAUDE.md'), '@AGENTS.md\n\n## Claude\n\nBe brief.\n');
  });

  it('is optional when another agent would lose the text', async () => {
    const { levers } = await open({ 'AGENTS.md': CRATES, 'CLAUDE.md': `${OWN}\n${CRATES}` });
    assert.deepEqual(
      levers.map(({ id, safe, optional, givesUp }) => [id, safe, optional, givesUp]),
      [['repeat:CLAUDE.md', undefined, true, 'Claude Code would no longer get this text.']],
    );
  });

  it('leaves a generated region and a dismissed pair', async () => {
    const generated = rule(`<!-- BEGIN shop -->\n${CRATES}<!-- END shop -->\n`);
    assert.deepEqual((await open({ 'AGENTS.md': CRATES, '.cursor/rules/a.mdc': generated })).levers, []);
    const project = 'ignore:\n  - { rule: repeated-text, reason: It bears repeating. }\n';
    assert.deepEqual(
      (await open({ 'AGENTS.md': CRATES, '.cursorrules': CRATES, 'context-rent.yaml': project })).levers,
      [],
    );
  });

  it('loses no line and empties no heading, whichever steps are taken', async () => {
    const block = fc.constantFrom(list('crate'), list('box'), list('tin', 4), `Then:\n${list('jar', 9, '1.')}`);
    const section = fc.tuple(fc.constantFrom('## A', '## B', '### C'), fc.array(block, { minLength: 1, maxLength: 2 }));
    const text = fc
      .array(section, { minLength: 1, maxLength: 4 })
      .map((sections) => sections.map(([heading, blocks]) => `${heading}\n\n${blocks.join('\n')}`).join('\n'));
    const property = fc.asyncProperty(text, text, text, fc.nat(7), async (a, b, c, chosen) => {
      const before = await open({ 'AGENTS.md': a, '.cursorrules': b, '.cursor/rules/c.mdc': rule(c) });
      const after = await before.apply(before.levers.filter((_, n) => chosen & (1 << n)).flatMap(({ edits }) => edits));
      for (const line of before.sent.split('\n')) assert.ok(after.sent.includes(line), line);
      for (const { text = '' } of after.items)
        assert.doesNotMatch(text, /^## .*\s*(^## |(?![^]))|^### .*\s*(^#|(?![^]))/m);
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });
});
