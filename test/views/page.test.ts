import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { Session } from '../../src/analysis/session';
import { pageDataOf, type PageData } from '../../src/views/page/data';
import { lineChart } from '../../src/views/page/lineChart';
import { renderPage } from '../../src/views/page/page';
import { prose, Scratch } from '../support/workspace';

const MARKUP = '"><img src=x>';

describe('the page', () => {
  let scratch: Scratch;
  let data: PageData;

  before(async () => {
    scratch = new Scratch({ 'CLAUDE.md': prose(200) }).commit();
    scratch.write({ '.claude/agents/odd.md': `---\nname: '${MARKUP}'\ndescription: Helps.\n---\nHelp.\n` });
    const analysis = await new Session(scratch.host).analyse({ folder: scratch.dir });
    data = pageDataOf(analysis, [analysis]);
  });

  it('gives each item an area in proportion to its tokens', () => {
    const tiles = renderPage(data, { nonce: 'n' }).matchAll(
      /<g [^>]*data-item="(\d+)"[^]*?<svg [^>]*width="(.*?)%"\s+height="(.*?)"/g,
    );
    const errors = [...tiles].map(([, index, width, height]) =>
      Math.abs(
        (Number(width) * Number(height)) / (100 * 400) - data.items[Number(index)]!.tokens! / data.summary.total,
      ),
    );
    assert.equal(errors.length, 2);
    assert.ok(Math.max(...errors) < 1e-4);
  });

  it('draws the limit at 40%, and keeps a total above the window inside the bar', () => {
    const limitOf = (window: number) =>
      /class="limit" x1="(.*?)%"/.exec(renderPage({ ...data, summary: { ...data.summary, window } }))?.[1];
    assert.deepEqual([limitOf(200_000), limitOf(data.summary.total / 2)], ['40', '20']);
  });

  it('allows only its own style and script, and holds no path of this machine', () => {
    const page = renderPage(data, { nonce: 'abc' });
    const hash = createHash('sha256')
      .update(/<style>([^]*)<\/style>/.exec(page)![1]!)
      .digest('base64');
    assert.match(page, /content="default-src 'none';/);
    assert.ok(page.includes(`style-src 'sha256-${hash}'; script-src 'nonce-abc'"`));
    assert.ok(!page.includes(scratch.base));
  });

  it('is written by the command line as one file without a script, with names as text', async () => {
    assert.equal((await scratch.cli('page', '--out', 'out/page.html', '--base', 'HEAD')).status, 0);
    const page = scratch.read('out/page.html');
    assert.match(page, /Change since HEAD[^]*&quot;&gt;&lt;img src=x&gt;[^]*OpenCode/);
    assert.doesNotMatch(page, /<img|<script|https?:/);
  });
});

describe('a line chart', () => {
  const axes = { title: 'Growth', x: { label: 'Turn' }, y: { label: 'Tokens' } };

  it('draws each series in order of x, on a scale that reaches the limit', () => {
    const { markup } = lineChart({
      ...axes,
      series: [
        {
          label: MARKUP,
          points: [
            { x: 10, y: 50 },
            { x: 0, y: 0 },
          ],
        },
        { label: 'Other', points: [{ x: 5, y: 25 }] },
      ],
      limit: { value: 100, label: 'Limit' },
    });
    assert.deepEqual(
      [...markup.matchAll(/points="(.*?)"/g)].map(([, points]) => points),
      ['0.00,236.00 100.00,132.00', '50.00,184.00'],
    );
    assert.match(markup, /class="limit"[^>]*y1="28" y2="28"/);
    assert.doesNotMatch(markup, /<img/);
  });

  it('draws its axes when there are no points', () => {
    assert.doesNotMatch(lineChart({ ...axes, series: [] }).markup, /NaN|Infinity/);
  });
});
