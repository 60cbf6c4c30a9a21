import type { Summary } from '../../analysis/analysis';
import type { Step } from '../../features/plan/steps';
import type { FileChange } from '../../files/write';
import type { FileDiff } from './diff';

/** What is sent on every turn, and the project's own part of it. */
export interface Totals {
  readonly total: number;
  readonly own: number;
  /** Something of the project's own is not measured. */
  readonly isOwnPartial?: boolean;
}

export type ShownStep = Omit<Step, 'edits'> & { readonly files: readonly FileDiff[] };

export interface ShownPlan {
  readonly summary: Summary;
  readonly before: Totals;
  /** They include the optional ones, since the user ticks each. */
  readonly steps: readonly ShownStep[];
  readonly notes: readonly string[];
  /** The folder's name, where the workspace has several. */
  readonly folder?: string;
}

/** What the audit says of a set of steps. */
export interface Warnings {
  readonly title: string;
  readonly lines: readonly string[];
}

/** A set of steps, recounted together. */
export interface Outcome {
  readonly after: Totals;
  readonly warnings?: Warnings;
  readonly changes: readonly (FileChange & { readonly name: string })[];
}

/** A plan that was applied. It is stored, so that it can be undone after a reload. */
export interface AppliedPlan extends Omit<ShownPlan, 'steps' | 'notes'>, Omit<Outcome, 'warnings'> {}

/** How much of an applied plan has been taken back, by whatever means. */
export type Undone = 'none' | 'some' | 'all';

/** What changes in the open page. Every text is shown as text. */
export interface Status {
  readonly saving: string;
  readonly figures: string;
  readonly warnings?: Warnings;
  /** Why the plan no longer holds. */
  readonly stale?: string;
  readonly canApply: boolean;
}

export type Action =
  | 'recount'
  | 'apply'
  | 'undo'
  | 'applied'
  | 'discard'
  | 'compare'
  | 'plan'
  | 'ask'
  | 'move'
  | 'measure'
  | 'ceiling'
  | 'open'
  | 'slim'
  | 'audit';

export type AuditAction = 'ready' | 'diff' | 'open' | 'restore' | 'copy' | 'base';
