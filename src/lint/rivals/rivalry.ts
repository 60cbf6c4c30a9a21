import type { Choice } from '../../report/item';

/** Two choices that fit the same request, whatever their descriptions say about each other. */
export interface Rivalry {
  /** The earlier of the two in the list. */
  readonly a: Choice;
  readonly b: Choice;
  /** What they have in common, in the descriptions' own words, most telling first. */
  readonly sharedTerms: readonly string[];
  /** They do the same job, so one can be turned off without losing a capability. */
  readonly interchangeable: boolean;
}
