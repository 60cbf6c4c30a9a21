import { escapeHtml, oneLine } from '../../base/wording';

/** Markup that `html` made. Any other string is text. */
export interface Html {
  readonly markup: string;
}

type Content = Html | string | number | false | undefined | readonly Content[];

/** Escapes every value, so that no section can forget to. Attributes need double quotes. */
export function html(fixed: TemplateStringsArray, ...values: readonly Content[]): Html {
  return { markup: fixed.map((part, index) => part + markupOf(values[index])).join('') };
}

function markupOf(content: Content): string {
  if (content === undefined || content === false) return '';
  if (typeof content === 'number') return String(Number(content.toFixed(2)));
  if (typeof content === 'string') return escapeHtml(oneLine(content));
  return 'markup' in content ? content.markup : content.map(markupOf).join('');
}

interface TableRow {
  readonly label: Content;
  readonly cells: readonly Content[];
  readonly classes?: string;
}

/** Names down the left, and figures beside them. */
export function table(columns: readonly string[], rows: readonly TableRow[]): Html {
  const head = columns.map((column) => html`<th scope="col">${column}</th>`);
  const body = rows.map(({ label, cells, classes }) => {
    const figures = cells.map((cell) => html`<td>${cell}</td>`);
    return html`<tr class="${classes}">
      <th scope="row">${label}</th>
      ${figures}
    </tr>`;
  });
  return html`<div class="wide">
    <table>
      <thead>
        <tr>
          ${head}
        </tr>
      </thead>
      <tbody>
        ${body}
      </tbody>
    </table>
  </div>`;
}

const COLOURS = 7;

/** The class that gives an element one of the theme's chart colours. */
export function colour(index: number): string {
  return `colour-${index % COLOURS}`;
}

export function legend(entries: readonly { readonly label: string; readonly classes: string }[]): Html {
  return html`<ul class="legend">
    ${entries.map(({ label, classes }) => html`<li class="${classes}">${label}</li>`)}
  </ul>`;
}
