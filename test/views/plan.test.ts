import assert from 'node:assert/strict';
import { auditBody } from '../../src/views/plan/audit';
import { diffOf, lineNow } from '../../src/views/plan/diff';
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
    const plan = planWith({ steps, notes: [MARKUP], folder: MARKUP });
    for (const body of [
      reviewPage(plan, new Map()),
      appliedPage({ ...plan, after: plan.before, changes: [change] }, 'none'),
    ]) {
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
      statusOf(planWith({}), 1, { after: { total: 8_000, own: 2_000 } }).figures,
      "The project's own: 4,000 → 2,000 (50% less) · Total: 10,000 → 8,000 (20% less)",
    );
  });

  it('marks as a lower bound each figure that leaves out something unmeasured', () => {
    const partial = { ...summary, exact: false, complete: false };
    const figures = (isOwnPartial: boolean) =>
      statusOf(planWith({ summary: partial, before: { total: 90, own: 40, isOwnPartial } }), 1, {
        after: { total: 70, own: 20 },
      }).figures;
    assert.match(figures(true), /own: ≥40 → ≥20 .*Total: ≥90 → ≥70 /);
    assert.match(figures(false), /own: ≈40 → ≈20 .*Total: ≥90 → ≥70 /);
    assert.match(review({ summary: partial }), /sends ≥10,000 tokens/);
  });

  it("offers the user's agent wherever the project has text, and says why the plan has no step", () => {
    assert.match(review({ before: { total: 9, own: 0 } }), /none of those come from this project(?![^]*"slim")/);
    assert.match(review({ notes: ['No folder can take it.'] }), /4,000 are the[^]*"slim"[^]*No folder can take it/);
    assert.deepEqual(review({ steps: [step({})] }).match(/primary" data-action="(?!plan)\w+/g), [
      'primary" data-action="slim',
    ]);
    assert.match(review({ summary: { ...summary, complete: false } }), /not measured/);
  });

  it('compares lines without their line ends, and leaves a long change to the diff editor', () => {
    const change = { path: '/a', name: 'a', before: 'one\r\ntwo', after: 'one\r\nthree' };
    assert.deepEqual(diffOf(change).hunks, [{ start: 1, lines: [' one', '-two', '+three'] }]);
    assert.equal(diffOf({ ...change, after: 'line\n'.repeat(3_000) }).hunks, undefined);
  });
});

describe('the audit as a page', () => {
  const place = { path: MARKUP, line: 1 };
  const passage = (parts: object) => ({
    id: 'p1',
    fate: 'deleted',
    text: MARKUP,
    from: place,
    sections: ['a'],
    ...parts,
  });
  const page = (parts: object, context = {}) =>
    auditBody(
      { ok: false, clients: [], passages: [], problems: [], notes: [], ...parts },
      {
        since: 'HEAD',
        isHandedOver: false,
        nameOf: String,
        linkTo: () => 0,
        ...context,
      },
    ).markup;

  it('shows text from the workspace as text', () => {
    const all = { heading: MARKUP, sections: [`">${MARKUP}`], to: place, isRule: true, trigger: MARKUP };
    const passages = [
      passage({ ...all, fate: 'unreachable', reason: MARKUP, clients: [MARKUP] }),
      passage({ ...all, fate: 'reworded', newText: MARKUP, dropped: [MARKUP] }),
      passage({ ...all, fate: 'moved' }),
    ];
    const remarks = [{ message: MARKUP, source: place }];
    const clients = [{ label: MARKUP, before: 2, after: 1 }];
    const markup = page(
      { passages, clients, problems: remarks, notes: remarks },
      { since: MARKUP, reasonsFault: MARKUP },
    );
    assert.doesNotMatch(markup, /<img/);
    assert.match(markup, /&lt;img/);
  });

  it('folds many losses by section, with rules first, and leaves none out', () => {
    const passages = Array.from({ length: 40 }, (_, n) => passage({ sections: [`s${n % 4}`], isRule: n === 7 }));
    const markup = page({ passages });
    assert.deepEqual(markup.match(/(?<=data-key="lost )\w+"( open)?/g), ['s3"', 's0"', 's1"', 's2"']);
    assert.equal(markup.match(/>Restore</g)?.length, 40);
    assert.match(page({ passages: passages.slice(0, 2) }), /"lost s0" open/);
  });

  it('finds where an old line is now', () => {
    const lines = [1, 2, 3, 4, 5].map((line) => lineNow('a\nb\nc\nd\ne\n', 'new\r\na\r\nd\r\ne\r\n', line));
    assert.deepEqual(lines, [2, 3, 3, 3, 4]);
  });
});
