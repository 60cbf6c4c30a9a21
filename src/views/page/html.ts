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

export function element(tag: string, content: Content, classes?: string): Html {
  const attribute = classes === undefined ? '' : ` class="${markupOf(classes)}"`;
  return { markup: `<${tag}${attribute}>${markupOf(content)}</${tag}>` };
}

interface TableRow {
  readonly label: Content;
  readonly cells: readonly Content[];
  readonly classes?: string;
}

/** Names down the left, and figures beside them. */
export function table(columns: readonly string[], rows: readonly TableRow[]): Html {
  const head = columns.map((column) => html`<th scope="col">${column}</th>`);
  const body = rows.map(({ label, cells, classes }) =>
    element('tr', [html`<th scope="row">${label}</th>`, cells.map((cell) => element('td', cell))], classes),
  );
  return element('div', element('table', [element('thead', element('tr', head)), element('tbody', body)]), 'wide');
}

export function notes(texts: readonly (string | false | undefined)[]): Html[] {
  return texts.flatMap((text) => (text ? element('p', text, 'note') : []));
}

/** Closed until the reader opens it. */
export function details(summary: string, body: Html): Html {
  return element('details', [element('summary', summary), body]);
}

const COLOURS = 7;

/** The class that gives an element one of the theme's chart colours. */
export function colour(index: number): string {
  return `colour-${index % COLOURS}`;
}

export function legend(entries: readonly { readonly label: string; readonly classes: string }[]): Html {
  const items = entries.map(({ label, classes }) => element('li', label, classes));
  return element('ul', items, 'legend');
}

/** The page's script sends the index to the editor, which opens that source. */
export function sourceButton(index: number, label: string): Html {
  return html`<button data-item="${index}">${label}</button>`;
}
