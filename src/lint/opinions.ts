import type { Choice } from '../report/item';

/** Two choices that fit the same request, whatever their descriptions say about each other. */
export interface Rivalry {
  /** The earlier of the two in the list. */
  readonly a: Choice;
  readonly b: Choice;
  /** Otherwise it is only likely. */
  readonly isSure: boolean;
  /** A clause that a person understands, such as `both say "Reads a file"`. */
  readonly reason: string;
  /** They do the same job, so one can be turned off without losing a capability. */
  readonly interchangeable: boolean;
  /** The model whose stored verdict this is. */
  readonly judge?: string;
}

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
