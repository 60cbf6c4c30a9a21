import assert from 'node:assert/strict';
import { startStandInModel } from '../../support/standInModel';
import { runSweepLikePromptfoo, startForgetfulModel } from '../../support/sweepResults';
import { EXAMPLE_MOVES, Scratch } from '../../support/workspace';

describe('the whole loop on the example', () => {
  let model: Awaited<ReturnType<typeof startStandInModel>>;
  let forgetful: Awaited<ReturnType<typeof startForgetfulModel>>;
  let scratch: Scratch;

  const run = async (...args: string[]) => {
    const result = await scratch.cli(...args);
    assert.equal(result.status, 0, result.stderr);
    return result;
  };
  const sweep = async (seed: string) => {
    const out = `${scratch.base}/sweep-${Date.now()}`;
    await run('sweep', '--task', 'task.yaml', '--out', out, '--seed', seed, '--lengths', '0,2000');
    await run('sweep', '--results', await runSweepLikePromptfoo(out, forgetful.url));
  };
  const review = async () => {
    const { json, status } = await scratch.cli('review', '--json');
    assert.equal(status, json.passed ? 0 : 1);
    const [curation, quality, loading, reduction, reliability] = json.verdicts.map(
      ({ verdict, stale, figures }: any) => `${verdict}${stale ? ' (stale)' : ''}: ${figures.join(' ')}`,
    );
    return { passed: json.passed, curation, quality, loading, reduction, reliability };
  };

  before(async () => {
    model = await startStandInModel();
    forgetful = await startForgetfulModel();
    scratch = Scratch.ofExamples();
    scratch.env = { ANTHROPIC_API_KEY: 'dummy-key', ANTHROPIC_BASE_URL: model.url };
  });
  after(() => [model, forgetful].forEach(({ close }) => close()));

  it('refuses a reduction with no baseline, and an over-stuffed agent', async () => {
    const { reduction, quality, loading } = await review();
    assert.match(reduction, /^no evidence: .*no baseline/);
    assert.match(quality, /^fail: .*open overlaps/);
    assert.match(loading, /^fail: .*docs\/index\.md, [\d,]+ tokens: no reason/);
  });

  it('refuses curation with no eval', async () => {
    await run('baseline');
    await run('eval', '--cases', 'cases.yaml');
    await sweep('1');
    await run('plan', '--apply', 'all', ...EXAMPLE_MOVES);
    const { curation, reduction, passed } = await review();
    assert.match(curation, /^no evidence: No selection eval has been run on the current files/);
    assert.match(reduction, /^pass: .*Instructions: from .*Tools: from/);
    assert.equal(passed, false);
  });

  it('refuses a changed sweep', async () => {
    await sweep('2');
    assert.match((await review()).reliability, /^no evidence: .*cannot be compared.*seed/);
  });

  it('marks evidence from before the last change as stale, and passes once all of it is fresh', async () => {
    await run('eval', '--cases', 'cases.yaml');
    const reasons = ['missing-when-not', 'missing-when-to-use', 'vague-description', 'overlap'].map(
      (rule) => `  - { rule: ${rule}, reason: Read through }\n`,
    );
    scratch.write({
      'AGENTS.md': `${scratch.read('AGENTS.md')}\nSign each reply.\n`,
      'context-rent.yaml': `${scratch.read('context-rent.yaml')}upfront:\n  - { item: tools, reason: Every ticket needs one }\nignore:\n${reasons.join('')}`,
    });
    assert.match((await review()).curation, /^no evidence \(stale\)/);
    await run('eval', '--cases', 'cases.yaml');
    await sweep('1');
    const verdicts = await review();
    assert.equal(verdicts.passed, true, JSON.stringify(verdicts));
    assert.match(verdicts.curation, /Answered by a server on this machine/);
    await run('page', '--out', 'page.html');
    assert.match(scratch.read('page.html'), /<polyline[^]*Review: passed/);
  });

  it('refuses a cut that lost coverage', async () => {
    scratch.write({ 'tools.json': scratch.read('tools.json').replaceAll('"cancel_order"', '"other"') });
    assert.match((await review()).curation, /^fail: Coverage was lost/);
    assert.match((await scratch.cli('review')).stdout, /1\. \*\*Curation validated: fail\*\*/);
  });
});
