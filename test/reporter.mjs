import fs from 'node:fs';
import Mocha from 'mocha';

/** Mocha's usual output, with the totals also saved for test/run.mjs. */
export default class CountingReporter extends Mocha.reporters.Spec {
  constructor(runner, options) {
    super(runner, options);
    runner.once('end', () => fs.writeFileSync(process.env.CONTEXT_RENT_TEST_COUNTS, JSON.stringify(runner.stats)));
  }
}
