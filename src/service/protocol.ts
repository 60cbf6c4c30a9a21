import type { SignIn } from '../mcp/definition';

/** What the worker may ask of the editor. */
export interface EditorCallbacks extends SignIn {
  /** Something that the latest analysis looked at has changed. */
  changed(): void;
  logsChanged(): void;
  progress(message: string): void;
}
