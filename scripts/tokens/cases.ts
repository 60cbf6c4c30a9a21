import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { groupBy, sum } from '../../src/base/collections';
import { isObject } from '../../src/base/values';
import type { Tokenizer } from '../../src/tokens/counter';
import { resolveModel } from '../../src/tokens/models';
import { offlineCounter, type TextCounter } from '../../src/tokens/offline';
import { countRequest } from '../../src/tokens/request';
import { filesBelow } from './corpus';
import { readLines, sourceOf, type Passage, type Recording, type Sample } from './data';

/** Something whose true count is known. */
export interface Case extends Passage {
  readonly tokenizer: Tokenizer;
  readonly tokens: number;
  /** False when a tokenizer gave the true count, and not a vendor's API. */
  readonly recorded: boolean;
  count(counter: TextCounter): Promise<number>;
}

const KIND_NAMES: Readonly<Record<string, string>> = {
  mcp: 'MCP servers',
  prose: 'multilingual prose',
  text: 'requests without tools',
  tools: 'requests with tools',
};

function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return isObject(value) || Array.isArray(value) ? Object.values(value).flatMap(stringsIn) : [];
}

export function recordedCases(data: string): Case[] {
  const files = ['claude.jsonl', 'other-providers.jsonl'];
  return files
    .flatMap((name) => readLines<Recording>(join(data, 'tokens', name)))
    .map((recording) => {
      const model = resolveModel(recording.model);
      return {
        kind: KIND_NAMES[recording.kind] ?? recording.kind,
        source: sourceOf(recording),
        text: stringsIn(recording.request).join('\n'),
        tokenizer: model.tokenizer,
        tokens: recording.input_tokens,
        recorded: true,
        count: async (counter) => countRequest(recording.request, model, await offlineCounter(model, counter)),
      };
    });
}

function labelledCase(passage: Passage, tokenizer: Tokenizer, tokens: number): Case {
  return { ...passage, tokenizer, tokens, recorded: false, count: (counter) => Promise.resolve(counter(passage.text)) };
}

export function agentMarkdownCases(corpus: string, vocabularies: Readonly<Record<string, TextCounter>>): Case[] {
  const folder = join(corpus, 'agents');
  const paths = filesBelow(folder).filter((path) => path.endsWith('.md'));
  return paths.flatMap((path) => {
    const [source = ''] = relative(folder, path).split('/');
    const passage = { kind: 'agent Markdown', source, text: readFileSync(path, 'utf8') };
    return Object.entries(vocabularies).map(([tokenizer, count]) =>
      labelledCase(passage, tokenizer as Tokenizer, count(passage.text)),
    );
  });
}

const PASSAGES_A_CASE = 5;

/** Each description of a tool or skill alone; for Gemini, which has no long recordings, also groups of passages. */
export function sampledCases(samples: readonly Sample[]): Case[] {
  const descriptions = samples.filter(({ kind }) => kind === 'description');
  const short = (['claude-new', 'claude-old', 'gemini'] as const).flatMap((tokenizer) =>
    descriptions.map((sample) =>
      labelledCase({ ...sample, kind: 'one description' }, tokenizer, sample.tokens[tokenizer]),
    ),
  );
  const agents = samples.filter(({ kind }) => kind === 'agent');
  const groups = groupBy(agents.entries(), ([index, { source }]) => `${source} ${Math.floor(index / PASSAGES_A_CASE)}`);
  const long = [...groups.values()].map((group): Case => {
    const texts = group.map(([, { text }]) => text);
    const passage = { kind: 'agent Markdown', source: group[0][1].source, text: texts.join('') };
    const labelled = labelledCase(passage, 'gemini', sum(group.map(([, { tokens }]) => tokens.gemini)));
    return { ...labelled, count: (counter) => Promise.resolve(sum(texts.map(counter))) };
  });
  return [...short, ...long];
}
