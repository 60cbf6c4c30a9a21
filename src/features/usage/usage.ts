import type { LoggedHooks } from '../../clients/logs';
import type { Level } from '../../report/report';

/** The newest main conversation, while it is active. */
export interface Conversation {
  readonly tokens: number;
  readonly window: number;
  readonly share: number;
  readonly level: Level;
  /** The input of each turn, oldest first. */
  readonly turns: readonly number[];
  /** When it will count as idle, in milliseconds since 1970. */
  readonly idleAt: number;
}

export interface ItemUse {
  readonly id: string;
  readonly uses: number;
  /** Its rent over all the turns, divided by its uses. Absent when it was never used. */
  readonly tokensPerUse?: number;
  /** Set only where there is enough history to say so. */
  readonly neverUsedIn?: number;
}

export interface HeavyResult {
  readonly tool: string;
  readonly calls: number;
  readonly median: number;
  readonly largest: number;
  readonly total: number;
  readonly advice: readonly string[];
}

/** Counts and names from a client's logs of the last 30 days in this workspace. Never content. */
export interface Usage {
  readonly version: 1;
  readonly conversation: Conversation | null;
  readonly conversations: number;
  /** Each server, tool, skill, command and subagent that can be used. */
  readonly items: readonly ItemUse[];
  readonly results: readonly HeavyResult[];
  /** The newest conversation's first turn beside our prediction. */
  readonly firstTurn?: { readonly real: number; readonly predicted: number; readonly unexplained: number };
  /** What the newest conversation ran on. */
  readonly seen?: { readonly model?: string; readonly version?: string; readonly hooks?: LoggedHooks };
  /** For the user's own agents: a request field that clears old tool results. */
  readonly clearing?: object;
  /** Why there are no figures, or fewer. */
  readonly notes: readonly string[];
}
