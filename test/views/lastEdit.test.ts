import assert from 'node:assert/strict';
import { lastEditOf } from '../../src/editor/worker/lastEdit';

const costing = (costs: Record<string, number>): any => ({
  items: Object.entries(costs).map(([name, tokens]) => ({ id: name, name, tokens, source: { path: name } })),
  request: {},
  summary: {},
  project: {},
  setup: { findings: [] },
});

describe('the last edit', () => {
  const start = costing({ 'CLAUDE.md': 1000 });
  const half = costing({ 'CLAUDE.md': 1000, release: 29 });
  const end = costing({ 'CLAUDE.md': 100, release: 29 });

  it('joins changes that follow within a moment, and names the larger first', () => {
    const names = ['CLAUDE.md', 'release'];
    const applied = lastEditOf(half, end, lastEditOf(start, half, undefined, 0), 500);
    assert.deepEqual(applied, { time: 500, names, tokens: -871 });
    const undone = lastEditOf(half, start, lastEditOf(end, half, applied, 9000), 9500);
    assert.deepEqual(undone, { time: 9500, names, tokens: 871 });
  });

  it('adds a later change only where it goes on in the same items', () => {
    const later = lastEditOf(half, end, lastEditOf(start, half, undefined, 0), 9000);
    assert.deepEqual(later, { time: 9000, names: ['CLAUDE.md'], tokens: -900 });
    assert.equal(lastEditOf(end, costing({ 'CLAUDE.md': 50, release: 29 }), later, 60_000)?.tokens, -950);
  });
});
