export interface Docstring {
  /** What stands before the first section. */
  readonly summary: string;
  /** The line that opens that section. */
  readonly heading?: string;
  readonly parameters: ReadonlyMap<string, string>;
  readonly returns?: string;
}

/** The griffe library takes any heading after a blank line for a section. Other parsers look for known headings. */
export type DocstringParser = 'griffe' | 'headings';

const KNOWN_HEADING =
  /^(?:Args|Arguments|Parameters|Params|Raises|Exceptions|Attributes|Examples?|Returns|Yields):\s*$/;
const ANY_HEADING = /^\w[\w\s-]*:(?:\s|$)/;
const SPHINX_FIELD = /^:(?:param|parameter|arg|argument|key|keyword|type|returns?|rtype|raises?)\b/;

/** Reads a docstring, without its margin, in Google's, NumPy's or Sphinx's style. */
export function parseDocstring(text: string, parser: DocstringParser): Docstring {
  const lines = text.split('\n');
  const starts: number[] = [];
  let isCode = false;
  lines.forEach((line, at) => {
    const next = lines[at + 1] ?? '';
    if (line.trimStart().startsWith('```')) isCode = !isCode;
    const isHeading =
      parser === 'griffe'
        ? ANY_HEADING.test(line) && !lines[at - 1]?.trim() && /^\s+\S/.test(next)
        : KNOWN_HEADING.test(line);
    const isUnderlined =
      /^(?:Parameters|Returns|Yields|Raises|Examples|Notes)\s*$/.test(line) && /^-{3,}\s*$/.test(next);
    if (!isCode && (isHeading || isUnderlined || SPHINX_FIELD.test(line))) starts.push(at);
  });
  const parameters = new Map<string, string>();
  let returns: string | undefined;
  starts.forEach((start, index) => {
    const [heading = '', ...rest] = lines.slice(start, starts[index + 1]);
    const isNumpy = /^-{3,}\s*$/.test(rest[0] ?? '');
    const end = isNumpy ? -1 : rest.findIndex((line) => /^\S/.test(line));
    const body = rest.slice(isNumpy ? 1 : 0, end < 0 ? undefined : end);
    const [, field, name = '', said = ''] = /^:(\w+)(?:[^:]*\s(\w+))?:(.*)/.exec(heading) ?? [];
    if (/^:?returns?\b/i.test(heading)) returns = tidy([said, ...body]);
    else if (field && /^(?:param|arg|key)/.test(field))
      parameters.set(name, tidy([said, ...body]).replaceAll('\n', ' '));
    else if (/^(?:args|arguments|params|parameters)\s*(?::|$)/i.test(heading)) {
      for (const [first = '', ...more] of itemsOf(body)) {
        const [, key, opening = ''] = (isNumpy ? /^(\w+)/ : /^([^\s:(]+)[^:]*:(.*)/).exec(first.trim()) ?? [];
        if (key) parameters.set(key, tidy([opening, ...more]));
      }
    }
  });
  return { summary: lines.slice(0, starts[0]).join('\n').trim(), heading: lines[starts[0] ?? -1], parameters, returns };
}

/** An item goes on while its lines are indented further than its first. */
function itemsOf(lines: readonly string[]): string[][] {
  const margin = lines.find((line) => line.trim())?.search(/\S/) ?? 0;
  const items: string[][] = [];
  for (const line of lines) {
    if (line.search(/\S/) === margin) items.push([line]);
    else items.at(-1)?.push(line);
  }
  return items;
}

function tidy(lines: readonly string[]): string {
  return lines
    .map((line) => line.trim())
    .join('\n')
    .trim();
}
