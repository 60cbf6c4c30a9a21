import type { TextFile } from '../files/tree';
import type { Location } from '../formats/text';
import type { Choice } from '../report/item';
import type { Opinions } from './opinions';

/** Prose that the model reads beside the descriptions. */
export interface Prose {
  readonly subject: string;
  readonly kind: 'instruction' | 'skill' | 'server' | 'prompt';
  readonly text: string;
  /** The user's file, when `text` is all of it: findings then point at the words. */
  readonly file?: TextFile;
  readonly source?: Location;
  /** The server that it comes from. */
  readonly group?: string;
}

export interface LintInput {
  /** Every tool, skill and subagent that the model can pick, deferred ones included. */
  readonly choices: readonly Choice[];
  readonly prose: readonly Prose[];
  /** What the client's built-in tools do: `read files`, `write files`, `search files`, `run commands`, `fetch pages`. */
  readonly abilities: readonly string[];
  /** The tools that are sent in full. */
  readonly toolsInContext: readonly Choice[];
  /** Tools that exist but are turned off, by every name that they go by. */
  readonly toolsTurnedOff: readonly string[];
  /** Servers whose tools are not known, so that any name may be one of them. */
  readonly unmeasuredServers: readonly string[];
  /** The instruction file that takes routing lines. It may not exist yet. */
  readonly routingPath?: string;
  readonly opinions?: Opinions;
  /** Whether the user has dismissed this rule for these subjects. */
  isDismissed(rule: string, subjects: readonly string[]): boolean;
}
