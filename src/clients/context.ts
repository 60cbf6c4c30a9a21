import type { Edit } from '../formats/edits';
import type { Catalog, MeasurementLookup, ServerDefinition } from '../mcp/definition';
import type { SourceReader } from '../source';
import type { Counter } from '../tokens/counter';
import type { Model } from '../tokens/models';
import type { LoggedHooks } from './logs';
import type { EditorFacts, Place } from './place';

export interface ScanContext extends Place {
  readonly model: Model;
  readonly window: number;
  readonly counter: Counter;
  /** One of the client's `versions`. */
  readonly version?: string;
  readonly measurementOf: MeasurementLookup;
  /** It has the parsers for the code of the project's own agents, and no others. */
  readonly sourceReader: SourceReader;
  readonly mayReadLogs?: boolean;
  readonly loggedHooks?: LoggedHooks;
  /** Files are named from here: the folder of `context-rent.yaml`, or else the one that was opened. */
  readonly namedFrom: string;
  /** An absolute path as it appears in a request. A gate makes it the same on every machine. */
  readonly sentPath: (path: string) => string;
  readonly editor?: EditorFacts;
}

/** A way to pay less, which the slimming plan prices. */
export interface Lever {
  readonly id: string;
  /** A `setting` is a client's own. The manual explains the others, with which ids begin. */
  readonly kind: 'move' | 'link' | 'map' | 'scope' | 'repeat' | 'off' | 'manual' | 'built-in' | 'setting';
  /** The one section, file, server, tool or skill that it changes. */
  readonly subject?: string;
  readonly title: string;
  readonly givesUp: string;
  readonly edits: readonly Edit[];
  /** It rests on a judgement that is the user's to make, so it is applied only when it is named. */
  readonly optional?: boolean;
  /** No agent loses anything at all. */
  readonly safe?: boolean;
  /** For a move, the sentence that says when its text is needed. */
  readonly trigger?: string;
}

/** A server that the client would start. */
export interface ActiveServer {
  readonly itemId: string;
  readonly definition: ServerDefinition;
  readonly catalog?: Catalog;
}
