import { pathToFileURL } from 'node:url';
import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import tseslint from 'typescript-eslint';

/** The folders of src/, lowest first. A folder imports only from the rows before its own. */
const LAYERS = [
  ['base'],
  ['files'],
  ['formats', 'network'],
  ['source'],
  ['tokens', 'mcp', 'project'],
  ['report'],
  ['clients', 'lint'],
  ['analysis'],
  ['features/trial', 'features/models', 'features/handover'],
  ['features/opinions'],
  ['features/changes', 'features/servers', 'features/usage', 'features/merges'],
  ['features/audit'],
  ['features/ceilings', 'features/plan'],
  ['features/evals', 'features/slim'],
  ['features/session'],
  ['views'],
  ['editor/worker'],
  ['editor', 'cli'],
];

const rowOf = (folder) => LAYERS.findIndex((row) => row.includes(folder));
const pathOf = (url) => url.href.slice(new URL('.', import.meta.url).href.length).replace(/\.ts$/, '');
const folderOf = (url) => LAYERS.flat().find((folder) => `${pathOf(url)}/`.startsWith(`src/${folder}/`));

// A rule of our own, since no-restricted-imports sees neither `import()` nor where a relative path leads.
const importDirection = {
  meta: {
    messages: {
      direction: 'src/{{from}} may import only from the folders below it, and {{target}} is not in one.',
      vscode: 'Only src/editor imports vscode, and its worker does not.',
      scan: 'A Scan is mutable, so it stays inside src/clients. Use the Setup that it ends in.',
    },
  },
  create(context) {
    const file = pathToFileURL(context.filename);
    const from = folderOf(file);
    const check = ({ source }) => {
      const target = source?.value;
      if (target === 'vscode' && from !== 'editor') context.report({ node: source, messageId: 'vscode' });
      if (typeof target !== 'string' || !target.startsWith('.') || target.endsWith('/package.json')) return;
      const to = folderOf(new URL(target, file));
      if (target.endsWith('/shared/scan') && from !== 'clients') context.report({ node: source, messageId: 'scan' });
      const isAllowed = (to !== undefined && to === from) || (rowOf(to) >= 0 && rowOf(to) < rowOf(from));
      if (!isAllowed) context.report({ node: source, messageId: 'direction', data: { from, target } });
    };
    return { 'ImportDeclaration, ImportExpression, ExportAllDeclaration, ExportNamedDeclaration': check };
  },
};

const USE_REQUEST = 'Use `request` from src/network, which honours proxies and certificates.';
const unusedNames = ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }];

export default defineConfig(
  globalIgnores(['dist', '.cache']),
  js.configs.recommended,
  { rules: { eqeqeq: 'error', 'prefer-const': 'error' } },
  {
    files: ['**/*.{js,mjs,cjs}'],
    languageOptions: {
      globals: Object.fromEntries(Object.getOwnPropertyNames(globalThis).map((name) => [name, 'readonly'])),
    },
  },
  {
    files: ['media/**/*.js'],
    languageOptions: { globals: { acquireVsCodeApi: 'readonly', document: 'readonly', window: 'readonly' } },
  },
  {
    files: ['test/**/*.ts'],
    extends: [tseslint.configs.recommended],
    rules: { '@typescript-eslint/no-explicit-any': 'off', '@typescript-eslint/no-unused-vars': unusedNames },
  },
  {
    files: ['test/**'],
    rules: {
      'no-restricted-imports': [
        'error',
        { patterns: [{ group: ['**/scripts/**'], message: 'Scripts may use the harnesses, not the reverse.' }] },
      ],
    },
  },
  {
    files: ['{src,scripts}/**/*.ts'],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': 'error',
      '@typescript-eslint/no-unused-vars': unusedNames,
      '@typescript-eslint/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
    },
  },
  {
    files: ['src/**/*.ts'],
    plugins: { local: { rules: { 'import-direction': importDirection } } },
    rules: { 'local/import-direction': 'error' },
  },
  {
    files: ['src/**/*.ts'],
    ignores: ['src/network/**'],
    rules: {
      'no-restricted-globals': ['error', { name: 'fetch', message: USE_REQUEST }],
      'no-restricted-properties': [
        'error',
        ...['globalThis', 'global'].map((object) => ({ object, property: 'fetch', message: USE_REQUEST })),
      ],
    },
  },
);
