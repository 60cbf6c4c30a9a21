import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { Linter } from 'eslint';
import { agentKnowledge, importDirection } from '../eslint.rules.js';
import { ROOT } from './support/workspace';

/** The first circle that is found, as the files along it. */
function circleIn(imports: ReadonlyMap<string, readonly string[]>): string[] | undefined {
  const cleared = new Set<string>();
  const from = (file: string, route: string[]): string[] | undefined => {
    if (route.includes(file)) return [...route.slice(route.indexOf(file)), file];
    if (cleared.has(file)) return undefined;
    cleared.add(file);
    return (imports.get(file) ?? []).map((next) => from(next, [...route, file])).find(Boolean);
  };
  return [...imports.keys()].map((file) => from(file, [])).find(Boolean);
}

function complaints(file: string, code: string): (string | undefined)[] {
  const plugins = { local: { rules: { agentKnowledge, importDirection } } };
  const rules = { 'local/agentKnowledge': 2, 'local/importDirection': 2 } as const;
  return new Linter({ cwd: ROOT })
    .verify(code, { files: ['**/*.ts'], plugins, rules }, path.join(ROOT, file))
    .map(({ messageId }) => messageId);
}

describe('the shape of src/', () => {
  it('has no import circle, even through types', () => {
    const source = path.join(ROOT, 'src');
    const files = (fs.readdirSync(source, { recursive: true }) as string[]).filter((name) => name.endsWith('.ts'));
    const importsOf = (file: string) =>
      [...fs.readFileSync(path.join(source, file), 'utf8').matchAll(/(?:from |import\()'(\.[^']*)'/g)]
        .map(([, target]) => path.join(file, '..', target!))
        .flatMap((target) => [`${target}.ts`, path.join(target, 'index.ts')].filter((name) => files.includes(name)));
    const imports = new Map(files.map((file) => [file, importsOf(file)]));
    assert.ok([...imports.values()].flat().length > files.length);
    assert.equal(circleIn(imports)?.join(' > '), undefined);
    assert.ok(circleIn(imports.set(path.join('base', 'errors.ts'), [path.join('analysis', 'session.ts')])));
  });

  for (const [file, code, expected] of [
    ['src/views/a.ts', "import '../clients/codex/config';", ['leak']],
    ['src/clients/shared/a.ts', "import '../codex';", ['leak']],
    ['src/analysis/a.ts', "id === 'claude-code';", ['leak']],
    ['src/features/plan/a.ts', '`${root}/.cursor/rules`;', ['leak']],
    ['src/files/a.ts', "env['CODEX_HOME'];", ['leak']],
    ['src/clients/codex/a.ts', "join(root, '.codex');", []],
    ['src/files/a.ts', "import '../analysis/session';", ['direction']],
    ['src/cli/commands/a.ts', "import '../../features/plan/prices';", ['policy']],
    ['src/editor/worker/a.ts', "import 'vscode';", ['vscode']],
    ['src/analysis/a.ts', "import '../clients/shared/scan';", ['scan']],
  ] as const)
    it(`${expected.length > 0 ? 'refuses' : 'allows'} ${code} in ${path.dirname(file)}`, () => {
      assert.deepEqual(complaints(file, code), expected);
    });
});
