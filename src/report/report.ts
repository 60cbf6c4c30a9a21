import type { CounterName } from '../tokens/counter';
import type { Finding } from './finding';
import type { Item } from './item';

export type Level = 'ok' | 'near' | 'over';

/** The shares of the window at which the level changes. */
export interface Levels {
  readonly near: number;
  readonly over: number;
}

/** US dollars. */
export interface Rent {
  readonly perTurn: { readonly uncached: number; readonly cached: number };
  readonly per1000Turns: { readonly uncached: number; readonly cached: number };
  /** The date of the price table, or `override`. */
  readonly prices: string;
}

export interface Report {
  readonly version: 1;
  readonly client: string;
  readonly clientLabel: string;
  /** Nothing pointed to this client. */
  readonly clientAssumed: boolean;
  /** The ids of the clients that fit equally well, this one first. Absent when the choice was clear. */
  readonly clientCandidates?: readonly string[];
  /** The release of the client that the figures hold for. */
  readonly clientVersion?: string;
  /** The client's profile, if the user picked one. */
  readonly profile?: string;
  readonly evidence: 'observed' | 'documentation';
  /** The subfolder in which the client starts. */
  readonly start?: string;
  readonly model: string;
  readonly window: number;
  readonly windowAssumed: boolean;
  readonly counter: CounterName;
  readonly counterLabel: string;
  /** Why the counter is not the one that was asked for. */
  readonly counterNote?: string;
  readonly exact: boolean;
  readonly total: number;
  /** What the project's own items cost, as a ceiling counts them: without personal files, and at a fixed path. */
  readonly ownTokens: number;
  readonly share: number;
  readonly level: Level;
  readonly levels: Levels;
  /** False when an item is not measured: the total is then a lower bound. */
  readonly complete: boolean;
  /** The client's ceiling, and the figure that `check` holds against it. */
  readonly ceiling?: { readonly tokens: number; readonly used: number };
  readonly rent?: Rent;
  /** Names of the environment variables that changed the count. */
  readonly environment: readonly string[];
  readonly notes: readonly string[];
  readonly items: readonly Item[];
  readonly findings: readonly Finding[];
}
