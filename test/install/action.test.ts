import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { parse, stringify } from 'yaml';
import { headOf, readYaml, runAction, shallowClone } from '../support/action';
import { npmSettings, provide } from '../support/install';
import { ROOT, Scratch } from '../support/workspace';

function actionlint(workflow: object) {
  const files = { 'action.yml': stringify(readYaml('action.yml')), '.github/workflows/a.yml': stringify(workflow) };
  const { dir } = new Scratch(files).commit();
  const { status, stdout, stderr } = spawnSync(provide('actionlint'), [`-shellcheck=${provide('shellcheck')}`], {
    cwd: dir,
    encoding: 'utf8',
  });
  return { status, output: stdout + stderr };
}

describe('actionlint', () => {
  const CLEAN = { status: 0, output: '' };
  const { inputs, runs } = readYaml('action.yml');

  it("accepts the manual's workflow with every input, and no other input", () => {
    const [, example] = /```yaml\n(.*?)```/s.exec(fs.readFileSync(`${ROOT}/docs/ci.md`, 'utf8'))!;
    const workflow = parse(example.replace(/OWNER\S+/, './'));
    const step = workflow.jobs['context-rent'].steps.at(-1);
    step.with = Object.fromEntries(Object.keys(inputs).map((name) => [name, 'true']));
    assert.deepEqual(actionlint(workflow), CLEAN);
    step.with.colour = 'red';
    assert.match(actionlint(workflow).output, /input "colour" is not defined/);
  }).timeout(900_000);

  // It does not look into the steps of a composite Action.
  it("accepts the Action's steps as a workflow of their own", () => {
    const declared = Object.fromEntries(Object.keys(inputs).map((name) => [name, { type: 'string' }]));
    const job = { 'runs-on': 'ubuntu-latest', steps: runs.steps };
    assert.deepEqual(actionlint({ on: { workflow_call: { inputs: declared } }, jobs: { job } }), CLEAN);
  });

  it('accepts the release', () => assert.deepEqual(actionlint(readYaml('.github/workflows/release.yml')), CLEAN));
});

describe('the Action from a fresh download', () => {
  it("builds itself, and runs none of the checked repository's scripts", async () => {
    const action = new Scratch();
    action.git('-C', ROOT, 'archive', '--output', action.path('source.tar'), 'HEAD');
    assert.equal(spawnSync('tar', ['xf', 'source.tar'], { cwd: action.dir }).status, 0);
    const scripts = { build: 'touch ran', prepare: 'touch ran', preinstall: 'touch ran' };
    const origin = new Scratch({ 'AGENTS.md': 'Weigh each crate.\n', 'package.json': { scripts } }).commit();
    const before = headOf(origin);
    const clone = shallowClone(origin.write({ 'AGENTS.md': 'Weigh each crate.\n\nLabel every pallet.\n' }).commit());
    clone.env = npmSettings();
    const { status, log, summary } = await runAction(clone, { before }, {}, action.dir);
    assert.equal(status, 0, log);
    assert.match(summary, /the check passed[^]*AGENTS\\?\.md/);
    assert.equal(clone.git('status', '--porcelain'), '');
  }).timeout(900_000);
});
