import { readFileSync } from 'node:fs';
import type { JsonObject } from '../../src/base/values';
import type { EstimatedTokenizer } from '../../src/tokens/estimate';

/** A request with the count that a vendor's API returned for it. */
export interface Recording {
  readonly id: string;
  readonly source: { readonly repo: string; readonly path: string };
  readonly model: string;
  readonly request: JsonObject;
  readonly input_tokens: number;
  readonly kind: string;
}

export interface Passage {
  readonly kind: string;
  /** Passages of one source stay together in cross-validation. */
  readonly source: string;
  readonly text: string;
}

export interface Sample extends Passage {
  readonly tokens: Readonly<Record<EstimatedTokenizer, number>>;
}

export const SAMPLES_FILE = 'samples.jsonl';

export function readJson(path: string): unknown {
  return JSON.parse(readFileSync(path, 'utf8'));
}

export function readLines<T>(path: string): T[] {
  const lines = readFileSync(path, 'utf8').trim().split('\n');
  return lines.map((line) => JSON.parse(line) as T);
}

/** Forks and versions of one server share the first word of their names. */
export function serverSource(name: string): string {
  return `mcp/${name.split(/\W/)[0]}`;
}

/** Editions in one language overlap, and so do all those in Chinese characters. */
export function declarationSource(edition: string, text: string): string {
  const chinese = /\p{Script=Han}{8}/u.test(text) && !/\p{Script=Hiragana}/u.test(text);
  return `udhr/${chinese ? 'han' : edition.slice(0, 3)}`;
}

export function sourceOf({ kind, source, request }: Recording): string {
  if (kind === 'mcp') return serverSource(source.path.split('/').at(-2) ?? '');
  return kind === 'prose' ? declarationSource(source.path.split('#')[1] ?? '', JSON.stringify(request)) : source.repo;
}
