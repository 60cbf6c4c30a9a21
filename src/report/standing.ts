import type { Tokenizer } from '../tokens/counter';
import peers from './peers.json';

export type Weight = 'light' | 'middling' | 'heavy';

/** Where a project's own tokens stand among public repositories. */
export interface Standing {
  readonly weight: Weight;
  /** In whole percent of the repositories, rounded down. */
  readonly heavierThan: number;
  readonly lighterThan: number;
  readonly repositories: number;
}

/** Heavy is heavier than this many in a hundred, and light is lighter than that many. */
const LINES = { heavy: 80, light: 60 };

export function standingOf(tokens: number, tokenizer: Tokenizer): Standing {
  const percentiles = peers.quantiles[tokenizer];
  const shareThat = (test: (value: number) => boolean): number => Math.max(0, percentiles.filter(test).length - 1);
  const [heavierThan, lighterThan] = [shareThat((value) => value < tokens), shareThat((value) => value > tokens)];
  const weight = heavierThan >= LINES.heavy ? 'heavy' : lighterThan >= LINES.light ? 'light' : 'middling';
  return { weight, heavierThan, lighterThan, repositories: peers.count };
}
