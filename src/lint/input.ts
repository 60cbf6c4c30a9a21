import type { TextFile } from '../files/tree';
import type { Location } from '../formats/text';
import type { Choice, ScannedItem } from '../report/item';
import type { Counter } from '../tokens/counter';
import type { Model } from '../tokens/models';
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

/** How the tools reach the model. */
export interface Delivery {
  readonly model: Model;
  /** An offline one, since linting sends nothing. */
  readonly counter: Counter;
  readonly client?: {
    readonly label: string;
    /** Its rules were checked against its recorded requests. */
    readonly isObserved: boolean;
    readonly hasNamespaces?: boolean;
  };
  /** The tools that the client sends, by subject. */
  readonly items?: ReadonlyMap<string, Pick<ScannedItem, 'tool' | 'toolWith' | 'load'>>;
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
  /** The names of the agents' own tools, which no catalog lists. */
  readonly builtInTools?: readonly string[];
  /** Servers whose tools are not known, so that any name may be one of them. */
  readonly unmeasuredServers: readonly string[];
  /** The instruction file that takes routing lines. It may not exist yet. */
  readonly routingPath?: string;
  readonly opinions?: Opinions;
  /** Without it, the rules about what is sent find nothing. */
  readonly delivery?: Delivery;
  /** Whether the user has dismissed this rule for these subjects. */
  isDismissed(rule: string, subjects: readonly string[]): boolean;
}
