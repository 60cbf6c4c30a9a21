import assert from 'node:assert/strict';
import { itemDisagreements } from './compare';
import { RANDOM_WORKSPACES, workspaceNamed } from './driver';
import { DRIVERS } from './drivers';
import { replay } from './replay';
import { readVerdicts } from './verdicts';
import { hashOf } from './workspace';

/**
 * Wider than the 3% of a real run: a report takes the client's own text from a table of exact counts,
 * while the stored figure estimates that text too. The slack covers the length of the temporary folder's path.
 */
const TOLERANCE = 0.08;
const SLACK_TOKENS = 40;

for (const driver of DRIVERS)
  describe(`what ${driver.id} really sent`, () => {
    const verdicts = readVerdicts(driver.id);
    const rerun = `run "npm run conformance -- --client ${driver.id}"`;

    it(`is stored for every fixture and at least ${RANDOM_WORKSPACES} random workspaces, as they are today`, () => {
      assert.ok(verdicts.filter(({ seed }) => seed !== undefined).length >= RANDOM_WORKSPACES, rerun);
      const missing = driver.fixtures.filter(({ name }) => !verdicts.some((verdict) => verdict.name === name));
      const stale = verdicts.filter((verdict) => {
        const workspace = workspaceNamed(driver, verdict);
        return !workspace || hashOf(workspace) !== verdict.hash || verdict.clientVersion !== driver.npm.version;
      });
      const names = [...missing, ...stale].map(({ name }) => name);
      assert.deepEqual(names, [], `${names.join('; ')}: ${rerun}`);
    });

    // The fixtures named "real servers" need packages from npm, so only a real run compares them.
    for (const verdict of verdicts)
      it(verdict.name, async function () {
        if (verdict.name.includes('real servers')) this.skip();
        const ours = await replay(driver.id, workspaceNamed(driver, verdict) ?? assert.fail(rerun));
        assert.deepEqual(itemDisagreements(verdict.real, ours), []);
        for (const key of ['total', 'added'] as const) {
          const sent = verdict.estimated[key];
          assert.ok(
            Math.abs(ours[key] - sent) <= TOLERANCE * Math.abs(sent) + SLACK_TOKENS,
            `${key}: ${ours[key]} tokens in the report, ${sent} sent`,
          );
        }
      });
  });
