import assert from 'node:assert/strict';
import { Scratch } from '../../support/workspace';

describe('the Spanish example agent', function () {
  this.timeout(60_000);

  it('goes from 40 tools to the 12 that merge proposes, at under half the cost and with no case lost', async () => {
    const examples = Scratch.ofExamples();
    const json = async (...args: string[]) => (await examples.cli(...args, '--json')).json;
    const [heavy, light] = [await json('report', 'agente'), await json('report', 'agente-ligero')];
    const toolsOf = ({ items }: any): string[] => items.flatMap((it: any) => (it.kind === 'tool' ? it.name : []));
    assert.deepEqual([heavy.complete, light.complete], [true, true]);
    assert.deepEqual([toolsOf(heavy).length, toolsOf(light).length], [40, 12]);
    assert.ok(light.total < heavy.total / 2, `${light.total} of ${heavy.total}`);

    const calls = (await json('merge', 'agente')).merges.flatMap((merge: any) => merge.calls);
    const successors = toolsOf(heavy).map((name) => calls.find(({ from }: any) => from === name)?.to ?? name);
    assert.deepEqual(new Set(successors), new Set(toolsOf(light)));

    for (const folder of ['agente', 'agente-ligero']) {
      const { lost, uncovered } = await json('cases', folder, '--check', 'agente/cases.yaml');
      assert.deepEqual([lost, uncovered], [[], []]);
    }
  });
});
