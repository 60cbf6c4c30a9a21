import fs from 'node:fs';
import path from 'node:path';

/** The licence text of every package that has code in one of esbuild's outputs. */
export function licenceNotices(root, metafiles) {
  const folders = metafiles
    .flatMap((metafile) => Object.values(metafile.outputs))
    .flatMap((output) => Object.entries(output.inputs))
    .filter(([, { bytesInOutput }]) => bytesInOutput > 0)
    .flatMap(([input]) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []);
  const notices = [...new Set(folders)].sort().map((folder) => noticeOf(path.resolve(root, folder)));
  return `${['Context Rent bundles the following packages.', ...notices].join(`\n\n${'='.repeat(80)}\n\n`)}\n`;
}

function noticeOf(folder) {
  const read = (name) => fs.readFileSync(path.join(folder, name), 'utf8').trim();
  const { name, version, license } = JSON.parse(read('package.json'));
  const texts = fs
    .readdirSync(folder)
    .filter((file) => /^(licen[cs]e|copying|notice)/i.test(file))
    .map(read);
  if (texts.length === 0 && !license) throw new Error(`${name} states no licence, so it cannot be bundled`);
  const body = texts.length > 0 ? texts : ['The package names its licence but ships no text of it.'];
  return [`${name} ${version} (${license ?? 'see below'})`, ...body].join('\n\n');
}
