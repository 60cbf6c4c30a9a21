import assert from 'node:assert/strict';
import { claudeCode } from '../../../src/clients/claude-code';
import { codex } from '../../../src/clients/codex';
import { cursor } from '../../../src/clients/cursor';
import { newScopedRule, scopeLever } from '../../../src/features/plan/moves/scope';
import { preloadedSources } from '../../../src/features/plan/moves/sources';
import type { Wish } from '../../../src/features/plan/moves/wish';
import { analyse } from '../../support/analyse';

const CODE = { 'src/a.ts': '', 'src/b.ts': '', 'src/c.ts': '', 'src/a.test.ts': '', 'tools/x.py': '', Dockerfile: '' };
const LONG = 'The command takes a crate and prints its weight.\n'.repeat(80);
const mdc = (description: string, globs: string, always: boolean, body = 'Be exact.\n') =>
  `---\ndescription: ${description}\n${`globs: ${globs}`.trim()}\nalwaysApply: ${always}\n---\n${body}`;

/** The rule after its step, if it has one. */
async function scoped(client: string, name: string, text: string, wish?: Omit<Wish, 'subject'>) {
  // Only the local harness of VS Code picks a rule by its description.
  const clientVersion = client === 'vscode-chat' ? '1.139' : undefined;
  const { analysis, apply } = await analyse({ ...CODE, [name]: text }, { client, clientVersion });
  const source = preloadedSources(analysis)[0]!;
  const lever = scopeLever(analysis, source, wish && { subject: name, ...wish });
  if (!lever) return undefined;
  const after = await apply(lever.edits);
  assert.deepEqual(preloadedSources(after.analysis), []);
  return after.scratch.read(name);
}

describe('scoping a whole rule', () => {
  it('changes one line of a Cursor rule that declares its globs', async () => {
    const rule = (always: boolean) => mdc('Tools', '**/*.py, gone/**', always).replaceAll('\n', '\r\n');
    assert.equal(await scoped('cursor', '.cursor/rules/a.mdc', rule(true)), rule(false));
  });

  it('takes the paths to which a rule says that it applies', async () => {
    const text = '# Tools\n\nThese rules apply to `tools/` and `Dockerfile`.\n';
    assert.equal(
      await scoped('claude-code', '.claude/rules/a.md', text),
      `---\npaths:\n  - tools/**\n  - Dockerfile\n---\n\n${text}`,
    );
  });

  it('offers to load a rule by its description where the agent can pick by that', async () => {
    const about = 'Reference for the commands of the scale.';
    assert.equal(
      await scoped('cursor', '.cursor/rules/a.mdc', mdc(about, '**/*', true, LONG)),
      mdc(about, '', false, LONG),
    );
    const [name, text] = [
      '.github/instructions/a.instructions.md',
      `---\ndescription: ${about}\napplyTo: '**'\n---\n${LONG}`,
    ];
    assert.equal(await scoped('vscode-chat', name, text), `---\ndescription: ${about}\n---\n${LONG}`);
    assert.equal(await scoped('copilot', name, text), undefined);
  });

  for (const [why, name, text] of [
    ['its name', 'python', 'Be exact.\n'],
    ['its title', 'a', '# Writing tests\n'],
    ['a folder of its name', 'tools', 'Be exact.\n'],
    ['a path that it excludes', 'a', 'These apply to all files except `tools/`.\n'],
    ['a path that it mentions', 'a', 'When you fix a bug, add a note in `tools/`.\n'],
  ] as const)
    it(`guesses no scope from ${why}`, async () =>
      assert.equal(await scoped('claude-code', `.claude/rules/${name}.md`, text), undefined));

  it("takes a model's paths over the rule's own", async () => {
    assert.equal(
      await scoped('cursor', '.cursor/rules/a.mdc', mdc('A', '**/*.py', true), { paths: ['src/**'] }),
      mdc('A', 'src/**', false),
    );
  });

  it('follows a wish', async () => {
    const wished = (wish: Omit<Wish, 'subject'>) => scoped('cursor', '.cursor/rules/a.mdc', mdc('A', '', true), wish);
    assert.equal(await wished({ paths: ['**/*.{py,rb}'] }), mdc('A', '**/*.py,**/*.rb', false));
    assert.equal(await wished({ trigger: 'Use when\nweighing.' }), mdc('Use when weighing.', '', false));
    assert.equal(await wished({ paths: ['gone/**'] }), undefined);
  });

  it("opens a new rule in the agent's own syntax", () => {
    const { folder, ending, frontMatter } = newScopedRule(cursor, { paths: ['api/**', '*.sql'], trigger: 'The API' })!;
    assert.deepEqual([folder, ending], ['.cursor/rules', '.mdc']);
    assert.equal(frontMatter, '---\ndescription: The API\nglobs: api/**,*.sql\nalwaysApply: false\n---\n\n');
    assert.equal(newScopedRule(codex, { paths: ['api/**'] }), undefined);
    assert.equal(newScopedRule(claudeCode, { trigger: 'The API' }), undefined);
  });
});
