import fs from 'node:fs';
import path from 'node:path';

/** The extension host's entry point: runs the test bundles that lie beside this one. */
export async function run(): Promise<void> {
  // Mocha is an ES module, and this file is bundled as CommonJS.
  const { default: Mocha } = await import('mocha');
  const mocha = new Mocha({ color: false, timeout: 90_000, ...JSON.parse(process.env.CONTEXT_RENT_MOCHA ?? '{}') });
  for (const name of fs.readdirSync(__dirname).sort()) {
    if (name.endsWith('.test.cjs')) mocha.addFile(path.join(__dirname, name));
  }
  const failures = await new Promise<number>((resolve) => {
    const runner = mocha.run((count) => {
      fs.writeFileSync(process.env.CONTEXT_RENT_TEST_COUNTS!, JSON.stringify(runner.stats));
      resolve(count);
    });
  });
  if (failures > 0) throw new Error(`${failures} of the tests in the extension host failed`);
}
