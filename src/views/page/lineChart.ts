import { unique } from '../../base/collections';
import { formatCompact } from '../../base/wording';
import { colour, html, legend, table, type Html } from './html';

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
  readonly limit?: { readonly axis: 'x' | 'y'; readonly value: number; readonly label: string };
}

/** Across in per cent and down in pixels, so that the plot follows the page's width and its text keeps its size. */
const PLOT = { left: 0, right: 100, top: 28, bottom: 236 } as const;
const HEIGHT = 280;
const MOST_DOTS = 60;

interface Scale {
  readonly ticks: readonly number[];
  readonly place: (value: number) => number;
  readonly format: (value: number) => string;
}

/** The picture, its legend, and the same figures as a table for those who cannot see it. */
export function lineChart(chart: LineChart): Html {
  const { title, series, limit } = chart;
  const x = scaleOf(chart, 'x', PLOT.left, PLOT.right);
  const y = scaleOf(chart, 'y', PLOT.bottom, PLOT.top);
  const yTicks = y.ticks.map(
    (tick) =>
      html`<line class="grid" x1="${PLOT.left}%" x2="${PLOT.right}%" y1="${y.place(tick)}" y2="${y.place(tick)}" />
        <text x="-8" y="${y.place(tick) + 4}" text-anchor="end">${y.format(tick)}</text>`,
  );
  const xTicks = x.ticks.map(
    (tick) => html`<text x="${x.place(tick)}%" y="${PLOT.bottom + 18}" text-anchor="middle">${x.format(tick)}</text>`,
  );
  // The first colour is grey, which would read as part of the grid.
  const keys = series.map(({ label }, index) => ({ label, classes: colour(index + 1) }));
  const lines = series.map(({ points }, index) => {
    const placed = points.map((point) => [x.place(point.x), y.place(point.y)] as const).sort(([a], [b]) => a - b);
    const path = placed.map((point) => point.map((value) => value.toFixed(2)).join(',')).join(' ');
    const dots = placed.length <= MOST_DOTS && placed.map(([cx, cy]) => html`<circle cx="${cx}%" cy="${cy}" r="3" />`);
    return html`<g class="series ${keys[index]?.classes}"
      ><svg viewBox="0 0 ${PLOT.right} ${HEIGHT}" preserveAspectRatio="none"><polyline points="${path}" /></svg
      >${dots}</g
    >`;
  });
  return html`<svg class="chart" height="${HEIGHT}" role="img" aria-label="${title}">
      ${yTicks}${xTicks}${limit && limitLine(limit, x, y)}${lines}
      <text x="-48" y="12">${chart.y.label}</text>
      <text x="${(PLOT.left + PLOT.right) / 2}%" y="${PLOT.bottom + 38}" text-anchor="middle">${chart.x.label}</text>
    </svg>
    ${legend(keys)}
    <details>
      <summary>${title}: the figures</summary>
      ${figures(chart, x, y)}
    </details>`;
}

function scaleOf(chart: LineChart, name: 'x' | 'y', from: number, to: number): Scale {
  const { max = 0, format = formatCompact } = chart[name];
  const values = chart.series.flatMap(({ points }) => points.map((point) => point[name]));
  const floor = Math.max(max, chart.limit?.axis === name ? chart.limit.value : 0);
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

function limitLine({ axis, value, label }: NonNullable<LineChart['limit']>, x: Scale, y: Scale): Html {
  const [x1, x2] = axis === 'x' ? [x.place(value), x.place(value)] : [PLOT.left, PLOT.right];
  const [y1, y2] = axis === 'y' ? [y.place(value), y.place(value)] : [PLOT.bottom, PLOT.top];
  return html`<line class="limit" x1="${x1}%" x2="${x2}%" y1="${y1}" y2="${y2}" />
    <text x="${x2}%" y="${y2 - 6}" text-anchor="end">${label}</text>`;
}

function figures({ series, x: { label } }: LineChart, x: Scale, y: Scale): Html {
  const columns = series.map(({ points }) => new Map(points.map((point) => [point.x, y.format(point.y)])));
  const places = unique(columns.flatMap((column) => [...column.keys()])).sort((a, b) => a - b);
  return table(
    [label, ...series.map((one) => one.label)],
    places.map((place) => ({ label: x.format(place), cells: columns.map((column) => column.get(place)) })),
  );
}
