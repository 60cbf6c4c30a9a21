import assert from 'node:assert/strict';
import { bash, readYaml } from '../support/action';
import { ROOT, Scratch } from '../support/workspace';

function firstStep(manifest: object, tag: string) {
  const scratch = new Scratch({ 'package.json': manifest, scripts: { link: `${ROOT}/scripts` } });
  const { run } = readYaml('.github/workflows/release.yml').jobs.package.steps.find((step: any) => step.run);
  const github = { GITHUB_SERVER_URL: 'https://example.com', GITHUB_REPOSITORY: 'a/b', GITHUB_REF_NAME: tag };
  return bash(run, scratch.dir, { ...scratch.host.env, ...github });
}

describe('the first step of a release', () => {
  const ready = { version: '1.2.3', repository: { url: 'git+https://example.com/a/b.git' } };

  it('passes when the manifest names this repository and tag', async () => {
    assert.deepEqual(await firstStep(ready, 'v1.2.3'), { status: 0, log: '' });
  });

  it('says which address to set', async () => {
    const { status, log } = await firstStep({ version: '1.2.3' }, 'v1.2.3');
    assert.equal(status, 1);
    assert.match(log, /must be git\+https:\/\/example.com\/a\/b.git.*releasing\.md/);
  });

  it('refuses the tag of another version', async () => {
    const { status, log } = await firstStep(ready, 'v1.2.4');
    assert.equal(status, 1);
    assert.match(log, /v1.2.4, but "version" is 1.2.3/);
  });
});
