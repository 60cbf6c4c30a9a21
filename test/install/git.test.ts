import { pathToFileURL } from 'node:url';
import { assertReports, install } from '../support/install';
import { ROOT, Scratch } from '../support/workspace';

describe('the command line from a git URL', () => {
  // npm clones the last commit, installs its dependencies and builds it.
  it('installs outside the checkout, reports and measures', () => {
    const examples = Scratch.ofExamples();
    assertReports(install(examples, `git+${pathToFileURL(ROOT).href}`, '--prefer-offline'), examples);
  }).timeout(900_000);
});
