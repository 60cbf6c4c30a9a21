import fs from 'node:fs';
import path from 'node:path';
import { assertReports, install, npm } from '../support/install';
import { ROOT, Scratch } from '../support/workspace';

describe('the packed command line', () => {
  it('installs offline outside the checkout, reports and measures', () => {
    const examples = Scratch.ofExamples();
    // `npm pack` runs "prepare" even with --ignore-scripts, so it packs a copy that is built already.
    const copy = path.join(examples.base, 'package');
    for (const name of ['.npmignore', 'LICENSE', 'README.md', 'dist'])
      fs.cpSync(path.join(ROOT, name), path.join(copy, name), { recursive: true });
    const manifest = JSON.parse(fs.readFileSync(path.join(ROOT, 'package.json'), 'utf8'));
    delete manifest.scripts.prepare;
    fs.writeFileSync(path.join(copy, 'package.json'), JSON.stringify(manifest));

    const [{ filename }] = JSON.parse(npm(copy, 'pack', '--json', '--offline'));
    assertReports(install(examples, path.join(copy, filename), '--offline'), examples);
  });
});
