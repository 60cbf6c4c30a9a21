import { CST, Lexer } from 'yaml';
import { memoByObject } from '../base/memo';
import { asObject, valueAt, type KeyPath } from '../base/values';
import type { TextFile } from '../files/tree';
import type { DataDocument } from './document';
import { parseData } from './data';
import type { Span } from './text';
import { parseYamlPart } from './yaml';

/** Under these keys of a JSON or YAML file, or as a literal in Python or JavaScript. */
export type SchemaSite = { readonly file: TextFile } & ({ readonly keys: KeyPath } | Span);

/** A document, with its file's text in which the comments are blanked out. */
export interface Source {
  readonly document: DataDocument;
  readonly bare: string;
}

export interface Entry extends Span {
  readonly key: string;
  readonly valueStart: number;
}

const STRING = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/.source;
const NOISE = {
  python: new RegExp(`(${STRING})|#.*`, 'g'),
  script: new RegExp(String.raw`(${STRING})|//.*|/\*[^]*?\*/|\bas const\b`, 'g'),
};

/** Where a key of a schema is written. */
export function schemaKeySpan(site: SchemaSite, keys: KeyPath): Span | undefined {
  return sourceOf(site).document.keySpan([...keysOf(site), ...keys]);
}

export function keysOf(site: SchemaSite): KeyPath {
  return 'keys' in site ? site.keys : [];
}

const dataSource = memoByObject((file: TextFile): Source => ({
  document: parseData(file),
  bare: /\.ya?ml$/i.test(file.path) ? bareYaml(file.text) : blanked(file.text, NOISE.script),
}));

/** Without its comments and escapes, a plain literal in either language reads as YAML, and any other does not. */
export function sourceOf(site: SchemaSite): Source {
  if ('keys' in site) return dataSource(site.file);
  const { file, start, end } = site;
  const literal = blanked(file.text.slice(start, end), /\.py$/i.test(file.path) ? NOISE.python : NOISE.script);
  return {
    document: parseYamlPart(file, literal.replace(/\\./g, '__').replaceAll('\t', ' '), start),
    bare: file.text.slice(0, start) + literal + file.text.slice(end),
  };
}

function blanked(text: string, noise: RegExp): string {
  return text.replace(noise, (match, quoted) => (typeof quoted === 'string' ? match : match.replace(/\S/g, ' ')));
}

function bareYaml(text: string): string {
  const markers: string[] = [CST.DOCUMENT, CST.FLOW_END, CST.SCALAR];
  return [...new Lexer().lex(text)]
    .map((token, index, tokens) => {
      if (markers.includes(token)) return '';
      return token.startsWith('#') && tokens[index - 1] !== CST.SCALAR ? ' '.repeat(token.length) : token;
    })
    .join('');
}

export function entriesOf({ document, bare }: Source, keys: KeyPath): Entry[] {
  return Object.keys(asObject(valueAt(document.value, keys)))
    .flatMap((key) => {
      const [name, value] = [document.keySpan([...keys, key]), document.valueSpan([...keys, key])];
      if (!name || !value) return [];
      const end = name.start + bare.slice(name.start, value.end).trimEnd().length;
      return [{ key, start: name.start, valueStart: value.start, end }];
    })
    .sort((a, b) => a.start - b.start);
}
