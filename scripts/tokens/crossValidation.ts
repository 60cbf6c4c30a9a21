import { groupBy, unique } from '../../src/base/collections';
import { memoByObject } from '../../src/base/memo';
import { estimateCounter, type EstimatedTokenizer } from '../../src/tokens/estimate';
import type { TextCounter } from '../../src/tokens/offline';
import type { Passage, Sample } from './data';
import { fitCoefficients } from './training';

const FOLDS = 5;
/** A stretch of prose too long to occur twice by chance. Chinese, Japanese and Korean say as much in less. */
const LONG_PHRASE = 60;
const DENSE_PHRASE = /[\u3040-\u9fff\uac00-\ud7a3]{20}/;
const PROSE = /[\p{L}\p{M} ]+/gu;

/** Deals the sources of each kind to the folds in turn, so that every fold leaves some of that kind to learn from. */
function foldsOf(scored: readonly Passage[]): Map<string, number> {
  const kinds = [...groupBy(scored, ({ kind }) => kind).values()];
  const sources = unique(kinds.flatMap((cases) => cases.map(({ source }) => source).sort()));
  return new Map(sources.map((source, index) => [source, index % FOLDS]));
}

const phrasesOf = memoByObject(({ text }: Passage): string[] =>
  (text.match(PROSE) ?? [])
    .map((phrase) => phrase.trim())
    .filter((phrase) => phrase.length >= LONG_PHRASE || DENSE_PHRASE.test(phrase)),
);

/** For each scored source, an estimate fitted without that source and without any passage that shares a phrase with it. */
export function heldOutEstimates(
  samples: readonly Sample[],
  scored: readonly Passage[],
  tokenizer: EstimatedTokenizer,
): Map<string, TextCounter> {
  const folds = foldsOf(scored);
  const byFold = groupBy(scored, ({ source }) => folds.get(source));
  return new Map(
    [...byFold].flatMap(([fold, cases]) => {
      const phrases = new Set(cases.flatMap(phrasesOf));
      const unrelated = samples.filter(
        (sample) => folds.get(sample.source) !== fold && !phrasesOf(sample).some((phrase) => phrases.has(phrase)),
      );
      const estimate = estimateCounter(tokenizer, fitCoefficients(unrelated, tokenizer));
      return cases.map(({ source }) => [source, estimate] as const);
    }),
  );
}
