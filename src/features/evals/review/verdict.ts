export interface Verdict {
  readonly dimension: string;
  readonly verdict: 'pass' | 'fail' | 'no evidence';
  /** There is evidence, but from before the last change. */
  readonly stale?: boolean;
  readonly figures: readonly string[];
}

export type Outcome = Omit<Verdict, 'dimension'>;

export function noEvidence(...figures: string[]): Outcome {
  return { verdict: 'no evidence', figures };
}
