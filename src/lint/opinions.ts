import type { Choice } from '../report/item';
import type { Rivalry } from './rivals/rivalry';

export interface GuidanceVerdict {
  readonly judge: string;
  readonly saysWhenNot: boolean;
  /** What the judge would add to the description, on one line. */
  readonly sentence?: string;
}

/** A model's stored verdicts on the definitions as they are now. */
export interface Opinions {
  readonly rivalries: readonly Rivalry[];
  /** Whether a model has read the two side by side, whatever it found. */
  hasCompared(a: Choice, b: Choice): boolean;
  guidanceOf(choice: Choice): GuidanceVerdict | undefined;
}
