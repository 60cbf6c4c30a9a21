/** `1,240`. By hand, since loading the locale data costs a tenth of a whole run. */
export function formatCount(value: number): string {
  return String(Math.round(value)).replace(/\B(?=(\d{3})+$)/g, ',');
}

/** `840`, `12.4k`, `1M`. */
export function formatCompact(value: number): string {
  if (value < 1000) return String(value);
  if (value < 999_500) return `${Number((value / 1000).toFixed(value < 100_000 ? 1 : 0))}k`;
  return `${Number((value / 1e6).toFixed(2))}M`;
}

/** Rounded down, so that a share never reads as a limit that it has not reached. */
export function formatShare(share: number): string {
  const tenths = Math.floor(share * 1000 + 1e-9);
  return share > 0 && tenths === 0 ? '<0.1%' : `${tenths / 10}%`;
}

export function formatSigned(value: number): string {
  return `${value > 0 ? '+' : ''}${formatCount(value)}`;
}

export function formatDollars(value: number): string {
  return `$${
    value >= 1
      ? value.toFixed(2)
      : Number(value.toPrecision(2))
          .toFixed(12)
          .replace(/\.?0+$/, '')
  }`;
}

export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** `a, b, c and 4 more`. */
export function listOf(names: readonly string[], most = 3): string {
  const shown = names.length > most ? [...names.slice(0, most), `${names.length - most} more`] : names;
  return shown.length < 2 ? shown.join('') : `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}`;
}

export function labelsOf(all: readonly { readonly label: string }[]): string {
  const labels = all.map(({ label }) => label);
  return listOf(labels, Infinity);
}

export function shortened(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}

/** Foreign text on one line, without the characters that steer a terminal or reorder what is shown. */
export function oneLine(text: string): string {
  return text.replace(/[\t\n\r\u2028\u2029]+/g, ' ').replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, '\ufffd');
}

export function escapeHtml(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;').replaceAll('"', '&quot;');
}

/** Foreign text that cannot become a link, an image, an icon, a mention or a table cell in Markdown. */
export function escapeMarkdown(text: string): string {
  return oneLine(text).replace(/[\\`*_{}[\]()<>#!|~&$@]|:(?=\/\/)|(?<=www)\./gi, '\\$&');
}

/** For a command that is printed for the user to type. */
export function shellWord(word: string): string {
  if (/^[\w./:-]+$/.test(word)) return word;
  return process.platform === 'win32' ? `"${word}"` : `'${word.replaceAll("'", "'\\''")}'`;
}

export function today(): string {
  return new Date().toISOString().slice(0, 10);
}

const PLAIN_NAME = /^[a-z\d-]*$/;

/** English dictionary order. Loading the collation tables is slow, and plain names are in that order already. */
export function compareNames(a: string, b: string): number {
  return PLAIN_NAME.test(a) && PLAIN_NAME.test(b) ? Number(a > b) - Number(a < b) : a.localeCompare(b, 'en');
}

/** The editor forgets a key when a failure ends with this. */
export const KEY_REFUSED = 'the key was refused (401)';
