import assert from 'node:assert/strict';
import type { BudgetService } from '../../src/editor/worker/budgetService';
import { ViewService } from '../../src/editor/worker/viewService';
import { analyse } from '../support/analyse';

describe("the tree's rows", () => {
  it('open a row from an earlier analysis, whose parents nobody has asked for again', async () => {
    const viewsOf = async (text: string) =>
      new ViewService({ analysis: (await analyse({ 'CLAUDE.md': text })).analysis } as BudgetService);
    const earlier = await viewsOf('# Money\n\nRound up.\n');
    const group = earlier.childRows('', '').find(({ label }) => label === 'Instructions')!;
    const [file] = earlier.childRows(group.path, '');
    const later = await viewsOf('# Money\n\nRound up.\n\n# Parcels\n\nWeigh them.\n');
    const labels = later.childRows(file.path, '').map(({ label }) => label);
    assert.ok(labels.includes('Parcels'), labels.join());
  });
});
