import { unique } from '../../base/collections';
import { formatCompact } from '../../base/wording';
import { colour, details, element, html, legend, table, type Html } from './html';

export interface Series {
  readonly label: string;
  readonly points: readonly { readonly x: number; readonly y: number }[];
}

interface Axis {
  readonly label: string;
  readonly format?: (value: number) => string;
  /** The axis reaches at least this far. */
  readonly max?: number;
}

/** Both axes start at zero. */
interface LineChart {
  readonly title: string;
  readonly x: Axis;
  readonly y: Axis;
  readonly series: readonly Series[];
  /** A height to mark. */
  readonly limit?: { readonly value: number; readonly label: string };
}

/** Across in per cent and down in pixels, so that the plot follows the page's width and its text keeps its size. */
const PLOT = { top: 28, bottom: 236, height: 280 } as const;
const MOST_DOTS = 60;

interface Scale {
  readonly ticks: readonly number[];
  readonly place: (value: number) => number;
  readonly format: (value: number) => string;
}

/** The picture, its legend, and the same figures as a table for those who cannot see it. */
export function lineChart(chart: LineChart): Html {
  const { title, series, limit } = chart;
  const x = scaleOf(chart, 'x', 0, 100);
  const y = scaleOf(chart, 'y', PLOT.bottom, PLOT.top);
  const rule = (value: number, classes: string): Html =>
    html`<line class="${classes}" x1="0%" x2="100%" y1="${y.place(value)}" y2="${y.place(value)}" />`;
  const yTicks = y.ticks.map((tick) => [rule(tick, 'grid'), label('-8', y.place(tick) + 4, 'end', y.format(tick))]);
  const xTicks = x.ticks.map((tick) =>
    label(`${x.place(tick).toFixed(2)}%`, PLOT.bottom + 18, 'middle', x.format(tick)),
  );
  const limitLine = limit && [rule(limit.value, 'limit'), label('100%', y.place(limit.value) - 6, 'end', limit.label)];
  const names = [label('-48', 12, 'start', chart.y.label), label('50%', PLOT.bottom + 38, 'middle', chart.x.label)];
  // The first colour is grey, which would read as part of the grid.
  const keys = series.map(({ label }, index) => ({ label, classes: colour(index + 1) }));
  const lines = series.map(({ points }, index) => {
    const placed = points.map((point) => [x.place(point.x), y.place(point.y)] as const).sort(([a], [b]) => a - b);
    const path = placed.map((point) => point.map((value) => value.toFixed(2)).join(',')).join(' ');
    const dots = placed.length <= MOST_DOTS && placed.map(([cx, cy]) => html`<circle cx="${cx}%" cy="${cy}" r="3" />`);
    const line = html`<polyline points="${path}" />`;
    const stretched = html`<svg viewBox="0 0 100 ${PLOT.height}" preserveAspectRatio="none">${line}</svg>`;
    return element('g', [stretched, dots], `series ${colour(index + 1)}`);
  });
  const parts = [yTicks, xTicks, limitLine, lines, names];
  const picture = html`<svg class="chart" height="${PLOT.height}" role="img" aria-label="${title}">${parts}</svg>`;
  return html`${picture}${legend(keys)}${details(`${title}: the figures`, figures(chart, x, y))}`;
}

function label(x: string, y: number, anchor: string, text: string): Html {
  return html`<text x="${x}" y="${y}" text-anchor="${anchor}">${text}</text>`;
}

function scaleOf(chart: LineChart, name: 'x' | 'y', from: number, to: number): Scale {
  const { max = 0, format = formatCompact } = chart[name];
  const values = chart.series.flatMap(({ points }) => points.map((point) => point[name]));
  const floor = Math.max(max, name === 'y' ? (chart.limit?.value ?? 0) : 0);
  const largest = values.reduce((a, b) => Math.max(a, b), floor) || 1;
  const power = 10 ** Math.floor(Math.log10(largest / 5));
  const step = power * ([1, 2, 5].find((factor) => factor * power * 5 >= largest) ?? 10);
  const steps = Math.ceil(largest / step - 1e-9);
  return {
    ticks: Array.from({ length: steps + 1 }, (_, index) => Number((index * step).toPrecision(6))),
    place: (value) => from + ((to - from) * value) / (steps * step),
    format,
  };
}

function figures({ series, x: { label } }: LineChart, x: Scale, y: Scale): Html {
  const columns = series.map(({ points }) => new Map(points.map((point) => [point.x, y.format(point.y)])));
  const places = unique(columns.flatMap((column) => [...column.keys()])).sort((a, b) => a - b);
  return table(
    [label, ...series.map((one) => one.label)],
    places.map((place) => ({ label: x.format(place), cells: columns.map((column) => column.get(place)) })),
  );
}
