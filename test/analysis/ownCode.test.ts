import assert from 'node:assert/strict';
import { roleOf } from '../../src/analysis/ownCode';

const PATHS = {
  own: ['src/server.ts', 'tools/runTests.ts', 'tools/test_connection.ts', 'src/builder/latest.py', '.claude/notes.mjs'],
  test: ['a.spec.ts', 'src/__tests__/a.ts', 'e2e-tests/a.js', 'test_a.py', 'src/ToolsTest.java', 'tools_test.go'],
  built: ['dist/a.js', 'pkg/node_modules/a/test/a.js', 'lib/site-packages/a.py', 'app.min.js'],
};

describe("the project's own code", () => {
  for (const [role, paths] of Object.entries(PATHS)) {
    for (const path of paths) it(`takes ${path} for ${role}`, () => assert.equal(roleOf(path), role));
  }
});
