import type { EvalRun } from '../../features/evals/selection/runs';
import type { SignIn } from '../../mcp/definition';

/** What the worker may ask of the editor. */
export interface EditorCallbacks extends SignIn {
  /** Something that the latest analysis looked at has changed. */
  changed(): void;
  logsChanged(): void;
  /** One case of a running eval has its result. */
  answered(result: EvalRun['cases'][number]): void;
  progress(message: string): void;
}
