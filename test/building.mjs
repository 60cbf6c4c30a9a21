import fs from 'node:fs';
import path from 'node:path';

const root = path.dirname(import.meta.dirname);
const STAMP = path.join(root, '.cache', 'built');
const HELPER = path.join(root, 'test', 'support', 'workspace.ts');

/** Changes with any input or output of the build. A folder's time changes when a file in it is removed. */
function state() {
  const inFolders = ['src', 'scripts', 'dist']
    .filter((folder) => fs.existsSync(path.join(root, folder)))
    .flatMap((folder) =>
      ['.', ...fs.readdirSync(path.join(root, folder), { recursive: true })].map((name) => `${folder}/${name}`),
    );
  return [...inFolders, 'esbuild.mjs', 'package.json', 'package-lock.json']
    .map((name) => `${name} ${fs.statSync(path.join(root, name)).mtimeMs}`)
    .join('\n');
}

export function buildIfStale(build) {
  if (fs.existsSync(STAMP) && fs.readFileSync(STAMP, 'utf8') === state()) return true;
  if (!build()) return false;
  fs.mkdirSync(path.dirname(STAMP), { recursive: true });
  fs.writeFileSync(STAMP, state());
  return true;
}

/** Whether a test file, or a helper that it imports, names what the build writes. An unknown file is taken to. */
export function runsBuild(file, seen = new Set([HELPER])) {
  const absolute = path.resolve(root, file);
  if (seen.has(absolute) || !absolute.startsWith(path.join(root, 'test'))) return false;
  if (!fs.existsSync(absolute)) return true;
  seen.add(absolute);
  const text = fs.readFileSync(absolute, 'utf8');
  const imports = [...text.matchAll(/from '(\.[^']*)'/g)].map(([, to]) => path.resolve(absolute, '..', `${to}.ts`));
  return /\bCLI\b|\.cli\b|\bdist\b|\.mjs\b/.test(text) || imports.some((imported) => runsBuild(imported, seen));
}
