import assert from 'node:assert/strict';
import { diffOf } from '../../src/views/plan/diff';
import { appliedPage, renderPlanPage, reviewPage } from '../../src/views/plan/pages';
import { statusOf } from '../../src/views/plan/wording';

const MARKUP = '<img src=x>';
const summary = { clientLabel: 'Codex', exact: true, complete: true };
const planWith = (parts: object): any => ({
  summary,
  before: { total: 10_000, own: 4_000 },
  steps: [],
  notes: [],
  ...parts,
});
const step = (parts: object) => ({ id: 'a', title: 'A', saves: 5, givesUp: '', warnings: [], files: [], ...parts });
const review = (parts: object, choices = new Map()) => reviewPage(planWith(parts), choices).markup;

describe('the plan as a page', () => {
  it('shows text from the workspace as text', () => {
    const change = { path: '/a', name: MARKUP, after: `${MARKUP}\n` };
    const steps = [step({ title: MARKUP, givesUp: MARKUP, warnings: [MARKUP], files: [diffOf(change)] })];
    const plan = planWith({ steps, notes: [MARKUP] });
    for (const body of [reviewPage(plan, new Map()), appliedPage(plan, { after: plan.before, changes: [change] })]) {
      const page = renderPlanPage(body, 'n');
      assert.doesNotMatch(page, /<img/);
      assert.match(page, /default-src 'none'[^]*&lt;img/);
    }
  });

  it('ticks the proposed steps unless the user chose otherwise, and marks the safe ones', () => {
    const steps = [step({ safe: true }), step({ id: 'b', optional: true })];
    const ticks = (page: string) => page.match(/<input[^>]*>/g)?.map((box) => box.includes('checked'));
    assert.deepEqual(ticks(review({ steps })), [true, false]);
    assert.deepEqual(
      ticks(
        review(
          { steps },
          new Map([
            ['a', false],
            ['b', true],
          ]),
        ),
      ),
      [false, true],
    );
    assert.match(review({ steps }), />Safe<[^]*For you to judge(?![^]*>Safe<)/);
  });

  it("gives the saving against the project's own tokens and the total", () => {
    assert.equal(
      statusOf(planWith({}), 1, { total: 8_000, own: 2_000 }).figures,
      "The project's own: 4,000 → 2,000 (50% less) · Total: 10,000 → 8,000 (20% less)",
    );
  });

  it('says why there is nothing to cut', () => {
    assert.match(review({ before: { total: 9, own: 0 } }), /none of those come from this project/);
    assert.match(review({ notes: ['No folder can take it.'] }), /notes below[^]*No folder can take it/);
    assert.match(review({ summary: { ...summary, complete: false } }), /not measured/);
  });

  it('compares lines without their line ends, and leaves a long change to the diff editor', () => {
    const change = { path: '/a', name: 'a', before: 'one\r\ntwo', after: 'one\r\nthree' };
    assert.deepEqual(diffOf(change).hunks, [{ start: 1, lines: [' one', '-two', '+three'] }]);
    assert.equal(diffOf({ ...change, after: 'line\n'.repeat(3_000) }).hunks, undefined);
  });
});
