// Usage: node esbuild.mjs [--source-maps] [OUTPUT_FOLDER]
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { toJsonSchema } from '@valibot/to-json-schema';
import { build, transform } from 'esbuild';
import { tsImport } from 'tsx/esm/api';
import { codeCacheName } from './scripts/chunkLoader.mjs';
import { lazyNgrams } from './scripts/lazyNgrams.mjs';
import { licenceNotices } from './scripts/notices.mjs';
import { retireChunks, writeOutput } from './scripts/output.mjs';
import { sharedVscode } from './scripts/sharedVscode.mjs';

const root = import.meta.dirname;
const { values, positionals } = parseArgs({ allowPositionals: true, options: { 'source-maps': { type: 'boolean' } } });
const outdir = path.resolve(positionals[0] ?? path.join(root, 'dist'));
// Inline maps leave no file behind that a later package could pick up.
const readability = values['source-maps'] ? { sourcemap: 'inline', sourcesContent: false } : { minify: true };

const common = {
  absWorkingDir: root,
  outdir,
  bundle: true,
  ...readability,
  platform: 'node',
  target: 'node20',
  // The UMD build of jsonc-parser hides its imports from a bundler. The CommonJS build of yaml runs as soon as it is
  // imported, and reads the environment for each token.
  alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js', yaml: './node_modules/yaml/browser/index.js' },
  legalComments: 'none',
  metafile: true,
  write: false,
};

/** What many runs never use. An entry point gets chunks of its own, and the loader reads a chunk on first use. */
const APART = [
  'marked',
  'src/lint/index.ts',
  'src/lint/language/language.ts',
  'src/analysis/repeats/index.ts',
  'src/features/opinions/opinions.ts',
  'src/features/evals/storedRuns.ts',
  'src/files/revision.ts',
  'src/formats/toml.ts',
  'src/formats/edits.ts',
  'src/formats/yaml.ts',
];

async function buildPrograms() {
  const folder = path.join(outdir, 'chunks');
  const { outputFiles, metafile } = await build({
    ...common,
    entryPoints: [{ in: 'src/cli/main.ts', out: 'cli' }, { in: 'src/editor/worker/main.ts', out: 'worker' }, ...APART],
    outdir: folder,
    outExtension: { '.js': '.cjs' },
    entryNames: '[name]-[hash]',
    // esbuild splits ES modules only, so each chunk is converted afterwards.
    format: 'esm',
    splitting: true,
    plugins: [lazyNgrams],
  });
  const asCommonJs = { format: 'cjs', platform: 'node', ...readability, supported: { 'dynamic-import': false } };
  for (const { path: file, text } of outputFiles) {
    writeOutput(file, `"use strict";${(await transform(text, asCommonJs)).code}`);
  }
  const chunks = outputFiles.map((file) => path.basename(file.path));
  const [cli, worker] = ['src/cli/main.ts', 'src/editor/worker/main.ts'].map((source) =>
    path.basename(Object.keys(metafile.outputs).find((file) => metafile.outputs[file].entryPoint === source)),
  );
  // The second run starts from the first one's code, and adds that of the rules.
  for (const flags of [[], ['--json']]) {
    const args = [path.join(root, 'scripts/codeCache.mjs'), folder, cli, ...flags];
    const warmUp = spawnSync(process.execPath, args, { env: {} });
    if (warmUp.status !== 0) throw new Error(`The built command line does not run:\n${warmUp.stderr}`);
  }
  // Starting as CommonJS saves Node from loading its ES module loader.
  writeOutput(path.join(outdir, 'package.json'), '{ "type": "commonjs" }\n');
  // Launchers go last, so that they never name a chunk that is not there yet.
  writeOutput(path.join(outdir, 'cli.js'), `#!/usr/bin/env node\n${await launcher(cli)}`, 0o755);
  writeOutput(path.join(outdir, 'worker.js'), await launcher(worker));
  retireChunks(folder, [...chunks, ...chunks.map(codeCacheName)]);
  return metafile;
}

async function launcher(entry) {
  const contents = `import { runChunk } from './scripts/chunkLoader.mjs';
    runChunk(__dirname + '/chunks', ${JSON.stringify(entry)}, require);`;
  return (await build({ ...common, format: 'cjs', stdin: { contents, resolveDir: root } })).outputFiles[0].text;
}

async function buildExtension() {
  const { outputFiles, metafile } = await build({
    ...common,
    entryPoints: ['src/editor/extension.ts'],
    format: 'cjs',
    outExtension: { '.js': '.cjs' },
    plugins: [sharedVscode],
    define: { 'import.meta.dirname': '__dirname', 'import.meta.url': '__moduleUrl' },
    banner: { js: '"use strict";const __moduleUrl=require("node:url").pathToFileURL(__filename).href;' },
  });
  for (const file of outputFiles) writeOutput(file.path, file.text);
  return metafile;
}

async function buildSchema() {
  const { projectFileSchema } = await tsImport('./src/project/schema.ts', import.meta.url);
  // Checks that JSON Schema cannot express are left to the extension's own validation.
  const schema = toJsonSchema(projectFileSchema, { typeMode: 'input', errorMode: 'ignore' });
  // The ids are suggested and not required, since a file that names an unknown rule only gets a warning.
  const { RULE_IDS, ruleOf } = await tsImport('./src/report/rules.ts', import.meta.url);
  const [rules, ignore] = ['rules', 'ignore'].map((key) => schema.properties[key].anyOf[0]);
  const described = (id) => [id, { ...rules.additionalProperties, description: ruleOf(id).summary }];
  rules.properties = Object.fromEntries(RULE_IDS.map(described));
  ignore.items.properties.rule.examples = RULE_IDS;
  writeOutput(path.join(outdir, 'context-rent.schema.json'), `${JSON.stringify(schema, null, 2)}\n`);
}

const results = await Promise.allSettled([buildPrograms(), buildExtension(), buildSchema()]);
const failures = results.filter(({ status }) => status === 'rejected');
if (failures.length > 0) {
  // esbuild has already printed its own errors.
  for (const { reason } of failures) if (!reason.errors) console.error(reason.message);
  process.exitCode = 1;
} else {
  const [programs, extension] = results;
  writeOutput(path.join(outdir, 'THIRD-PARTY-NOTICES.txt'), licenceNotices(root, [programs.value, extension.value]));
}
