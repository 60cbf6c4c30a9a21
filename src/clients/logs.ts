import { InputError } from '../base/errors';
import type { ScannedItem } from '../report/item';
import type { Place } from './place';

/** What one record of a client's log says. A record that says nothing known gives no event. */
export type LogEvent =
  | { readonly type: 'about'; readonly cwd?: string; readonly version?: string; readonly isSubagent?: boolean }
  /** A reply of the model. `tokens` is its whole input, cached tokens included. One `id` is one turn, however often it is logged. */
  | {
      readonly type: 'turn';
      readonly id?: string;
      readonly time: number;
      readonly tokens: number;
      readonly model?: string;
      readonly window?: number;
    }
  /** The conversation was cleared or compacted, so the last turn's size no longer holds. */
  | { readonly type: 'reset'; readonly time: number }
  /** A tool by the name that the model used; a skill or subagent by its own, also when the user invoked it. */
  | {
      readonly type: 'use';
      readonly id?: string;
      readonly time: number;
      readonly kind: 'tool' | 'skill' | 'subagent';
      readonly name: string;
    }
  /** What a hook added to the conversation. `handler` tells it from the event's other hooks. */
  | { readonly type: 'hook'; readonly event: string; readonly handler?: string; readonly text: string }
  /** The result of the use with this `id`. The text is counted and dropped. */
  | { readonly type: 'result'; readonly id: string; readonly text: string };

export interface HookRun {
  readonly event: string;
  readonly handler?: string;
  readonly tokens: number;
  /** Its text was part of the first turn. */
  readonly isAtStart: boolean;
}

/** What hooks added to one conversation. A hook that printed nothing has no run. */
export interface LoggedHooks {
  readonly startedAt: number;
  readonly runs: readonly HookRun[];
}

/** One conversation in a file that grows by a line of JSON at a time. */
export interface LineLog {
  readonly path: string;
  readonly isSubagent?: boolean;
  /** Where it started, if no record says so. */
  readonly cwd?: string;
  /** Set when the file may belong to another workspace, which only its first `about` event tells. */
  readonly mayBeElsewhere?: boolean;
}

/** A conversation read whole from a database. */
export interface StoredConversation {
  readonly id: string;
  readonly events: Iterable<LogEvent>;
}

/** How a client logs its conversations. Logs are found through `place.tree`, so that new ones are noticed. */
export type LogFormat = {
  /** How to cap the size of a tool's result in this client, as advice. */
  readonly outputCap?: string;
  /** Set where the log holds all that hooks add, so that a hook without a record added nothing. */
  readonly logsHooks?: boolean;
  /** Whether a logged tool name means this item, where it is not simply the name that was sent. */
  isCallTo?(name: string, item: ScannedItem): boolean;
} & (
  | {
      /** The logs that may be this workspace's and were written since that time. */
      files(place: Place, since: number): readonly LineLog[];
      /** `undefined` for a record of a shape that this format does not have at all. */
      eventsOf(record: unknown): readonly LogEvent[] | undefined;
    }
  | {
      /** The SQLite databases that may hold this workspace's conversations. */
      databases(place: Place): readonly string[];
      /** This workspace's conversations that changed since that time. Throws an `InputError` if the format is unreadable. */
      conversations(path: string, place: Place, since: number): Promise<readonly StoredConversation[]>;
    }
);

/** The client was writing to its database, so a later read may succeed. */
export class BusyLog extends InputError {}
