// Usage: node esbuild.mjs [OUTPUT_FOLDER]
import path from 'node:path';
import { toJsonSchema } from '@valibot/to-json-schema';
import { build } from 'esbuild';
import { tsImport } from 'tsx/esm/api';
import { licenceNotices } from './scripts/notices.mjs';
import { retireChunks, writeOutput } from './scripts/output.mjs';

const root = import.meta.dirname;
const outdir = path.resolve(process.argv[2] ?? path.join(root, 'dist'));

const common = {
  absWorkingDir: root,
  outdir,
  bundle: true,
  minify: true,
  platform: 'node',
  target: 'node20',
  // The UMD build of jsonc-parser hides its imports from a bundler.
  alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
  legalComments: 'none',
  metafile: true,
  write: false,
};

async function buildPrograms() {
  const { outputFiles, metafile } = await build({
    ...common,
    entryPoints: { cli: 'src/cli/main.ts', worker: 'src/service/worker.ts' },
    format: 'esm',
    splitting: true,
    chunkNames: 'chunks/[name]-[hash]',
    // CommonJS dependencies load Node's own modules through `require`.
    banner: {
      js: 'import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);',
    },
  });
  const chunks = outputFiles.filter((file) => path.dirname(file.path) !== outdir);
  // Chunks go first, so that an entry point never names one that is not there yet.
  for (const chunk of chunks) writeOutput(chunk.path, chunk.text);
  for (const file of outputFiles.filter((output) => !chunks.includes(output))) {
    if (path.basename(file.path) !== 'cli.js') writeOutput(file.path, file.text);
    else writeOutput(file.path, file.text.replace(/^(#!.*\n)?/, '#!/usr/bin/env node\n'), 0o755);
  }
  retireChunks(
    path.join(outdir, 'chunks'),
    chunks.map((chunk) => path.basename(chunk.path)),
  );
  return metafile;
}

async function buildExtension() {
  const { outputFiles, metafile } = await build({
    ...common,
    entryPoints: ['src/editor/extension.ts'],
    format: 'cjs',
    outExtension: { '.js': '.cjs' },
    external: ['vscode'],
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
