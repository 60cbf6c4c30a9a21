import { hierarchy, treemap, type HierarchyRectangularNode } from 'd3-hierarchy';
import { groupBy } from '../../base/collections';
import { formatShare, plural } from '../../base/wording';
import { qualifiedName } from '../../report/difference';
import { groupOf, GROUPS, type ScannedItem } from '../../report/item';
import { formatTokens } from '../figures';
import type { PageData, Section } from './data';
import { colour, details, element, html, sourceButton, table, type Html } from './html';

/** Tiles are shaped for this width and then stretched to the page's, while their text keeps its size. */
const WIDTH = 600;
const HEIGHT = 400;
const LINE_HEIGHT = 15;
/** Smaller tiles are left to the list, so that Tab does not crawl through specks. */
const SMALLEST_STOP = 24;

interface Entry {
  readonly item: ScannedItem;
  readonly index: number;
}

interface Branch {
  readonly entry?: Entry;
  readonly children?: readonly Branch[];
}

export function itemsSection(data: PageData, opensSources: boolean): Section {
  const entries = data.items
    .map((item, index) => ({ item, index }))
    .filter(({ item }) => item.tokens !== 0)
    .sort((a, b) => (b.item.tokens ?? 0) - (a.item.tokens ?? 0));
  const title = 'Where it goes';
  if (entries.length === 0) return { title, body: html`<p>Nothing is sent on every turn.</p>` };
  const tiles = layOut(entries.filter(({ item }) => item.tokens)).map((leaf) => tile(leaf, data, opensSources));
  const rows = entries.map(({ item, index }) => {
    const name = qualifiedName(item);
    const label = opensSources && item.source ? sourceButton(index, name) : name;
    const share = item.tokens === null ? '' : formatShare(item.tokens / data.summary.window);
    return {
      label: [label, groupOf(item) === "Agent's own" && element('small', item.reason, 'note')],
      cells: [groupOf(item), formatTokens(item.tokens, data.summary), share],
    };
  });
  const list = table(['Item', 'Group', 'Tokens', 'Share of the window'], rows);
  const picture = html`<svg width="100%" height="${HEIGHT}" role="group" aria-label="Items by size">${tiles}</svg>`;
  return { title, body: html`${picture}${details(`${plural(entries.length, 'item')} as a list`, list)}` };
}

function layOut(entries: readonly Entry[]): HierarchyRectangularNode<Branch>[] {
  const groups = [...groupBy(entries, ({ item }) => groupOf(item)).values()];
  const children = groups.map((members) => ({ children: members.map((entry) => ({ entry })) }));
  const root = hierarchy<Branch>({ children })
    .sum(({ entry }) => entry?.item.tokens ?? 0)
    .sort((a, b) => (b.value ?? 0) - (a.value ?? 0));
  return treemap<Branch>().size([WIDTH, HEIGHT])(root).leaves();
}

function tile(leaf: HierarchyRectangularNode<Branch>, { summary }: PageData, opensSources: boolean): Html | undefined {
  if (!leaf.data.entry) return undefined;
  const { item, index } = leaf.data.entry;
  const [width, height] = [leaf.x1 - leaf.x0, leaf.y1 - leaf.y0];
  const tokens = formatTokens(item.tokens, summary);
  const room = Math.floor((height - 6) / LINE_HEIGHT);
  const lines = [element('p', item.name, room > 3 ? 'tall' : undefined), element('p', tokens)].slice(
    0,
    Math.max(0, room),
  );
  const role =
    opensSources && item.source
      ? html`role="button" data-item="${index}" tabindex="${Math.min(width, height) < SMALLEST_STOP ? -1 : 0}"`
      : html`role="img"`;
  const classes = colour(GROUPS.indexOf(groupOf(item)));
  const name = `${qualifiedName(item)}: ${tokens} tokens`;
  return html`<g class="tile ${classes}" aria-label="${name}" ${role}>
    <title>${name}</title>
    <svg x="${(100 * leaf.x0) / WIDTH}%" y="${leaf.y0}" width="${(100 * width) / WIDTH}%" height="${height}">
      <rect width="100%" height="100%" />
      ${lines.length > 0 && html`<foreignObject width="100%" height="100%"><div>${lines}</div></foreignObject>`}
    </svg>
  </g>`;
}
