import type { EvalRun } from '../../features/evals/storedRuns';
import type { SignIn } from '../../mcp/definition';

export interface MeasuringProgress {
  readonly run: string;
  /** The names of the servers whose answer is awaited now. */
  readonly running: readonly string[];
  readonly finished: number;
  readonly total: number;
}

/** What the worker may ask of the editor. */
export interface EditorCallbacks extends SignIn {
  /** Something that the latest analysis looked at has changed. */
  changed(): void;
  logsChanged(): void;
  /** One case of a running eval has its result. */
  answered(result: EvalRun['cases'][number]): void;
  /** A server of a measuring run has started or finished. */
  progress(progress: MeasuringProgress): void;
}
