// Usage: node scripts/package.mjs [--baseContentUrl URL] [--baseImagesUrl URL] [FILE.vsix]
// Without a file, it writes the one .vsix at the project's root.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { createVSIX, listFiles, PackageManager } from '@vscode/vsce';
import { root, runNode } from './run.mjs';

const { name, version, repository } = JSON.parse(fs.readFileSync(path.join(root, 'package.json'), 'utf8'));
const { values: baseUrls, positionals } = parseArgs({
  allowPositionals: true,
  options: { baseContentUrl: { type: 'string' }, baseImagesUrl: { type: 'string' } },
});
const [requested] = positionals;
const packagePath = path.resolve(requested ?? path.join(root, `${name}-${version}.vsix`));

// A build of its own holds no stale chunks, and no other build can change it while it is zipped.
const stage = fs.mkdtempSync(path.join(os.tmpdir(), 'context-rent-package-'));
try {
  if (!runNode(['esbuild.mjs', path.join(stage, 'dist')])) throw new Error('The build failed.');
  const files = await listFiles({ cwd: root, packageManager: PackageManager.None });
  for (const file of [...files.filter((listed) => !listed.startsWith('dist/')), '.vscodeignore']) {
    fs.cpSync(path.join(root, file), path.join(stage, file));
  }
  await createVSIX({
    cwd: stage,
    packagePath,
    dependencies: false,
    allowMissingRepository: true,
    ...baseUrls,
    rewriteRelativeLinks: repository !== undefined || Object.keys(baseUrls).length > 0,
  });
  for (const file of requested ? [] : fs.readdirSync(root)) {
    if (file.endsWith('.vsix') && file !== path.basename(packagePath)) fs.rmSync(path.join(root, file));
  }
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
} finally {
  fs.rmSync(stage, { recursive: true, force: true });
}
