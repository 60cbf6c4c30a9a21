import assert from 'node:assert/strict';
import fs from 'node:fs';
import fc from 'fast-check';
import { planOf } from '../../../src/features/plan/plan';
import { stepsById } from '../../../src/features/plan/selection';
import { trySteps } from '../../../src/features/plan/steps';
import { weigh } from '../../../src/features/servers/weigh';
import { changeWithout } from '../../../src/features/plan/prices';
import { catalogOfListing } from '../../../src/mcp/catalog';
import { analyse } from '../../support/analyse';
import { ORDER_TOOLS, twoServers } from '../../support/rivals';
import { FIXTURE_SERVER, Scratch, server, tool } from '../../support/workspace';
import { everySwitch } from '../../../src/features/plan/switches';

describe('the slimming plan', () => {
  it('halves the example with the listed moves, and keeps one of each set of duplicates', async () => {
    const scratch = Scratch.ofExamples();
    const before = await analyse(scratch);
    const chosen = (await scratch.cli('plan', '--json')).json.optional.map(({ id }: any) => id);
    const { json } = await scratch.cli('plan', '--json', '--apply', 'all', ...chosen);
    const after = await analyse(scratch);
    assert.deepEqual([json.before, json.after], [before.total, after.total]);
    assert.ok(after.total <= before.total / 2, `${before.total} to ${after.total}`);
    const left = after.items.filter(({ kind }) => kind === 'tool').map(({ name }) => name);
    for (const family of [/refund/, /_return$/, /_address$/])
      assert.equal(left.filter((name) => family.test(name)).length, 1);
  });

  for (const client of ['support', 'claude-code', 'opencode']) {
    it(`promises the recount for any set of steps in ${client}`, async () => {
      const { scratch, session, analysis } = await analyse(Scratch.ofExamples(), { client, measure: true });
      const plan = await planOf(session, analysis);
      const steps = [...plan.steps, ...plan.optional.filter(({ id }) => id.startsWith('move:'))];
      const property = fc.asyncProperty(fc.subarray([...steps], { minLength: 1 }), async (chosen) => {
        const fresh = await analyse(scratch, { client });
        const promised = (await trySteps(fresh.session, fresh.analysis, chosen)).analysis.summary.total;
        fs.cpSync(scratch.dir, `${scratch.dir}-kept`, { recursive: true });
        const recount = await fresh.apply(chosen.flatMap(({ edits }) => edits));
        fs.rmSync(scratch.dir, { recursive: true });
        fs.renameSync(`${scratch.dir}-kept`, scratch.dir);
        assert.equal(recount.total, promised);
        if (chosen.length === 1) assert.equal(fresh.total - recount.total, chosen[0]!.saves);
      });
      await fc.assert(property, { seed: 6, numRuns: 8, examples: [[[steps[0]!]]] });
    });
  }

  for (const client of ['support', 'claude-code', 'opencode', 'codex', 'gemini', 'copilot', 'cursor'])
    it(`prices each step as a whole analysis would in ${client}`, async () => {
      const { session, analysis, total } = await analyse(Scratch.ofExamples(), { client, measure: true });
      const plan = await planOf(session, analysis);
      const named = everySwitch(analysis).filter((_, index) => index % 9 === 0);
      const steps = await stepsById(session, analysis, plan, [
        'all',
        ...[...plan.optional, ...named].map(({ id }) => id),
      ]);
      assert.ok(steps.length > 0);
      for (const step of steps)
        assert.equal(step.saves, total - (await trySteps(session, analysis, [step])).analysis.summary.total, step.id);
    });

  it('turns off a whole server that another repeats, and offers no switch that backfires', async () => {
    const mcpServers = { first: server('first.json'), second: server('first.json') };
    const { session, analysis } = await analyse({ ...twoServers(), '.mcp.json': { mcpServers } }, { measure: true });
    assert.deepEqual(
      (await planOf(session, analysis)).steps.map(({ id }) => id),
      ['off:second'],
    );
    // Listing the first deny rule costs more than a deferred tool's name.
    assert.ok((await changeWithout(session, analysis, ['tool:second/get_order'])) > 0);
  });

  it('keeps the duplicate that is used, and leaves what never is to the user', async () => {
    const { session, analysis } = await analyse({
      'context-rent.yaml': 'agents: { mine: { tools: t.json } }',
      't.json': [ORDER_TOOLS[0], { ...ORDER_TOOLS[0], name: 'find_order' }, tool('print_label')],
    });
    const items = [
      { id: 'tool:t/find_order', uses: 3 },
      { id: 'tool:t/print_label', uses: 0, neverUsedIn: 12 },
    ];
    const { steps, optional } = await planOf(session, analysis, {
      version: 1,
      conversation: null,
      conversations: 12,
      items,
      results: [],
      notes: [],
    });
    assert.deepEqual(
      [steps, optional].map((some) => some.map(({ id }) => id)),
      [['off:t/get_order'], ['off:t/print_label']],
    );
    assert.match(optional[0]!.givesUp, /never used in 12 conversations/);
  });

  it('warns where a step hides text from another client', async () => {
    const { session, analysis } = await analyse(Scratch.ofExamples(), { client: 'claude-code' });
    const step = (await planOf(session, analysis)).optional.find(({ id }) => id.startsWith('move:'))!;
    assert.match(step.warnings.join(), /support does not list the new skill/);
  });

  it("removes a tool from an agent's YAML file and keeps the comments", async () => {
    const entries = ORDER_TOOLS.map(
      ({ name, description }) => `# About ${name}.\r\n- name: ${name}\r\n  description: ${description}\r\n`,
    );
    const report = await analyse({
      'context-rent.yaml': 'agents: { mine: { tools: tools.yaml } }',
      'tools.yaml': entries.join(''),
    });
    const { scratch } = await report.apply(report.analysis.items.find(({ name }) => name === 'get_order')!.offSwitch!);
    assert.equal(scratch.read('tools.yaml'), `# About get_order.\r\n${entries[1]}`);
  });

  it('refuses a step that it does not have', async () => {
    const { status, stderr } = await new Scratch({ 'CLAUDE.md': 'Hi.' }).cli('plan', '--apply', 'off:nothing');
    assert.deepEqual([status, /no step off:nothing/.test(stderr)], [2, true]);
  });
});

describe('weighing a server', () => {
  it('predicts what adding it costs, and the overlaps that it brings', async () => {
    const files = twoServers();
    const before = await analyse(
      { ...files, '.mcp.json': { mcpServers: { first: files['.mcp.json'].mcpServers.first } } },
      { measure: true },
    );
    const weighing = await weigh(before.session, before.analysis, 'second', catalogOfListing(files['second.json']));
    const after = await analyse(before.scratch.write(files), { measure: true });
    assert.deepEqual([weighing.clients[0]!.adds, weighing.overlaps.length], [after.total - before.total, 2]);
    assert.ok(weighing.clients.every(({ adds }) => adds! > 0));
  });

  it('takes a command', async () => {
    const { json } = await new Scratch({ 'a.json': [tool('add')] }).cli(
      'weigh',
      '--json',
      '--',
      process.execPath,
      FIXTURE_SERVER,
      'a.json',
    );
    assert.deepEqual([json.tools, json.clients.length], [1, 7]);
  });
});
