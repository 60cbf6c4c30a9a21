import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import tseslint from 'typescript-eslint';
import { agentKnowledge, importDirection } from './eslint.rules.js';

const USE_REQUEST = 'Use `request` from src/network, which honours proxies and certificates.';
const USE_HOST = 'Take this from the Host, so that tests never see the real machine.';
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
    plugins: { local: { rules: { 'import-direction': importDirection, 'agent-knowledge': agentKnowledge } } },
    rules: { 'local/import-direction': 'error', 'local/agent-knowledge': 'error' },
  },
  // It follows other tools, which have their own names for agents and their own lists of files.
  { files: ['src/formats/generators.ts'], rules: { 'local/agent-knowledge': 'off' } },
  {
    files: ['src/**/*.ts'],
    ignores: ['src/files/host.ts'],
    rules: {
      'no-restricted-syntax': [
        'error',
        { selector: 'MemberExpression[object.name="process"][property.name="env"]', message: USE_HOST },
        { selector: 'Identifier[name="homedir"]', message: USE_HOST },
      ],
    },
  },
  {
    files: ['src/editor/**/*.ts', 'src/views/**/*.ts'],
    ignores: ['src/editor/worker/**'],
    rules: {
      'no-restricted-imports': [
        'error',
        { patterns: [{ regex: '^(node:)?(fs|child_process)', message: 'It presents results. Ask the worker.' }] },
      ],
    },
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
