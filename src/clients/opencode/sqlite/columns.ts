import type { Value } from './record';

export interface Column {
  /** In lower case. */
  readonly name: string;
  /** An INTEGER PRIMARY KEY is stored as the row's id, not with the other values. */
  readonly isRowId: boolean;
  /** Its value in rows that are older than the column. */
  readonly fallback: Value;
}

const TOKEN = /--.*|\/\*[^]*?(?:\*\/|$)|(?:"[^"]*")+|(?:'[^']*')+|(?:`[^`]*`)+|\[[^\]]*\]?|[(),]|-?[^\s(),"'`[/-]+/g;
const TABLE_CONSTRAINT = /^(constraint|primary|unique|check|foreign)$/i;

/** The stored columns of a CREATE TABLE statement, in order. */
export function columnsOf(sql: string): Column[] {
  const definitions = definitionsOf(sql);
  const constraints = definitions.filter(([first = '']) => TABLE_CONSTRAINT.test(first));
  const keyName = constraints
    .map((tokens) => /\bprimary key \( ([^,]+?)(?: asc| desc)? \)/i.exec(tokens.join(' '))?.[1])
    .find((name) => name !== undefined);
  return definitions
    .filter((tokens) => !constraints.includes(tokens) && !isComputed(tokens))
    .map(([written = '', ...rest]) => {
      const name = unquote(written).toLowerCase();
      const words = rest.map((token) => token.toLowerCase());
      const isKey = /\bprimary key(?! desc)/.test(words.join(' ')) || unquote(keyName ?? '').toLowerCase() === name;
      const fallback = words.includes('default') ? literalOf(rest[words.indexOf('default') + 1] ?? '') : null;
      return { name, isRowId: isKey && words[0] === 'integer', fallback };
    });
}

/** The tokens of each entry between the statement's outer brackets. */
function definitionsOf(sql: string): string[][] {
  const definitions: string[][] = [];
  let depth = 0;
  for (const [token] of sql.matchAll(TOKEN)) {
    if (token.startsWith('--') || token.startsWith('/*')) continue;
    if (token === ')' && --depth === 0) break;
    if (token === '(') depth++;
    if (depth === 1 && (token === '(' || token === ',')) definitions.push([]);
    else definitions.at(-1)?.push(token);
  }
  return definitions;
}

/** A virtual generated column takes no place in a row. */
function isComputed(tokens: readonly string[]): boolean {
  const text = tokens.filter((token) => !token.startsWith("'")).join(' ');
  return / as \( /i.test(text) && !/\) stored\b/i.test(text);
}

function literalOf(token: string): Value {
  if (token.startsWith("'")) return unquote(token);
  if (/^(true|false)$/i.test(token)) return Number(token.toLowerCase() === 'true');
  return Number.isFinite(Number(token)) ? Number(token) : null;
}

function unquote(token: string): string {
  const quote = token.charAt(0);
  return /^["'`[]/.test(quote) ? token.slice(1, -1).replaceAll(quote + quote, quote) : token;
}
