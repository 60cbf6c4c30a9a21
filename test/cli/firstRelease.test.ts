import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { hasChanged } from '../../src/report/difference';
import { OPENING } from '../../src/report/parts';
import { analyse } from '../support/analyse';
import { prose, ROOT, Scratch } from '../support/workspace';

const FIXTURE = path.join(ROOT, 'test/fixtures/first-release');

function oldProject(): Scratch {
  const scratch = new Scratch();
  fs.cpSync(path.join(FIXTURE, 'project'), scratch.dir, { recursive: true });
  return scratch;
}

async function differenceAsPinned(client: string) {
  const project = oldProject().write({ 'AGENTS.md': fs.readFileSync(path.join(FIXTURE, 'pinned-instructions.md')) });
  // The first release knew only the local harness of VS Code.
  project.write({
    '.vscode/settings.json': { 'chat.defaultToCopilotHarness': false, 'chat.editor.preferCopilotHarness': false },
  });
  const { json } = await project.cli('diff', 'baseline', '--client', client, '--json');
  assert.ok(json.before > 0);
  return json;
}

describe('the files that the first release wrote', () => {
  it('pass the check under their ceilings, with the catalogs of the snapshot', async () => {
    const { status, json } = await oldProject().cli('check', '--json');
    assert.equal(status, 0);
    assert.deepEqual(
      json.ceilings.map(({ key, tokens, used, complete }) => ({ key, tokens, used, complete })),
      [
        { key: 'claude-code', tokens: 275, used: 269, complete: true },
        { key: 'server:desk', tokens: 264, used: 258, complete: true },
      ],
    );
  });

  it('fail the check without the snapshot', async () => {
    const project = oldProject();
    fs.rmSync(project.path('context-rent.catalogs.json'));
    const { status, json } = await project.cli('check', '--json');
    assert.equal(status, 1);
    assert.match(JSON.stringify(json.failures), /desk/);
  });

  it('fail the check above a ceiling', async () => {
    const project = oldProject().write({ 'AGENTS.md': prose(30) });
    const { status, json } = await project.cli('check', '--json');
    assert.equal(status, 1);
    assert.match(JSON.stringify(json.failures), /ceiling/);
  });

  it('keep a dismissed finding dismissed', async () => {
    const project = oldProject();
    const problems = async () => (await analyse(project, { client: 'librarian' })).problems;
    assert.ok(!(await problems()).includes('empty-description'));
    project.write({ 'context-rent.yaml': project.read('context-rent.yaml').replace(/^ignore:[^]*/m, '') });
    assert.ok((await problems()).includes('empty-description'));
  });

  it("keep the window of the project's own model", async () => {
    const { window } = await analyse(oldProject(), { client: 'librarian', model: 'house-model' });
    assert.equal(window, 64_000);
  });

  for (const client of ['librarian', 'cursor']) {
    it(`show no change since the baseline of ${client}, when the files are as they were pinned`, async () => {
      const difference = await differenceAsPinned(client);
      const headings = difference.items.flatMap(({ headings }) => headings);
      assert.deepEqual([difference, ...difference.items, ...headings].filter(hasChanged), []);
    });
  }

  // These agents label a file with its absolute path, which is not the same as where the baseline was pinned.
  for (const client of ['claude-code', 'codex', 'opencode', 'gemini', 'copilot', 'vscode-chat']) {
    it(`show no change since the baseline of ${client}, apart from the cost of the folder's path`, async () => {
      const { items } = await differenceAsPinned(client);
      const headings = items.flatMap(({ headings }) => headings);
      const cameOrWent = [...items, ...headings].filter(({ before, after }) => Boolean(before) !== Boolean(after));
      assert.deepEqual(cameOrWent, []);
      assert.deepEqual(items.filter(({ group }) => group === 'Tools').filter(hasChanged), []);
      // A heading's share of its file is rounded.
      assert.deepEqual(
        headings.filter(({ name, change }) => name !== OPENING && Math.abs(change) > 1),
        [],
      );
    });
  }

  for (const client of ['claude-code', 'librarian']) {
    it(`give the review of ${client} its eval runs and sweeps, none of them stale`, async () => {
      const { json } = await oldProject().cli('review', '--client', client, '--target', '5', '--json');
      const [curation, , , reduction, reliability] = json.verdicts;
      assert.match(curation.figures.join(' '), /from 100% to 100%.*Of 6 cases, 0 broke and 0 mended/);
      assert.deepEqual([reduction.verdict, reliability.verdict], ['pass', 'pass']);
      assert.ok(json.verdicts.every(({ stale }) => !stale));
    });

    it(`compare the stored sweeps of ${client}, with every field kept`, async () => {
      const project = oldProject();
      const stored = fs
        .readdirSync(project.path('.context-rent/sweeps'))
        .map((name) => JSON.parse(project.read(`.context-rent/sweeps/${name}`)));
      const { json } = await project.cli('sweep', '--compare', '--base', 'baseline', '--client', client, '--json');
      assert.notEqual(json.before.state, json.after.state);
      for (const sweep of [json.before, json.after])
        assert.deepEqual(sweep, { ...sweep, ...(stored.find(({ state }) => state === sweep.state) ?? assert.fail()) });
    });
  }
});
