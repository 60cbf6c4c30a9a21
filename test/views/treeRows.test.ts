import assert from 'node:assert/strict';
import { childRows } from '../../src/editor/worker/viewService';
import { analyse } from '../support/analyse';

describe("the tree's rows", () => {
  it('open a row from an earlier analysis, whose parents nobody has asked for again', async () => {
    const latestOf = async (text: string): Promise<any> => analyse({ 'CLAUDE.md': text });
    const earlier = await latestOf('# Money\n\nRound up.\n');
    const group = childRows(earlier, '', '').find(({ label }) => label === 'Instructions')!;
    const [file] = childRows(earlier, group.path, '');
    const later = await latestOf('# Money\n\nRound up.\n\n# Parcels\n\nWeigh them.\n');
    const labels = childRows(later, file.path, '').map(({ label }) => label);
    assert.ok(labels.includes('Parcels'), labels.join());
  });
});
