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

/** The keys of the two states under review. `before` is absent without a baseline. */
export interface States {
  readonly before?: string;
  readonly after: string;
}

interface Evidence {
  readonly state: string;
  readonly date: string;
  readonly model: string;
  readonly local: boolean;
}

/** The first evidence for each state, or what is missing. */
export function pairOf<T extends Evidence>(
  all: readonly T[],
  states: States,
  noun: string,
): { before: T; after: T } | Outcome {
  const before = all.find(({ state }) => state === states.before);
  const after = all.find(({ state }) => state === states.after);
  const older = all.find(({ state }) => state !== states.before);
  if (!after && older)
    return {
      ...noEvidence(`The ${noun} of ${older.date.slice(0, 10)} is from before the last change. Run it again.`),
      stale: true,
    };
  if (!after) return noEvidence(`No ${noun} has been run on the current files.`);
  if (states.before === undefined) return noEvidence('There is no baseline to compare with.');
  if (states.before === states.after) return noEvidence('Nothing has changed since the baseline.');
  return before ? { before, after } : noEvidence(`No ${noun} was run on the baseline.`);
}

export function modelLine({ model, local }: Evidence): string {
  return local ? `Answered by a server on this machine, under the name ${model}.` : `Answered by ${model}.`;
}
