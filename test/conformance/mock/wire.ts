import type { JsonObject } from '../../../src/base/values';

export interface Usage {
  /** The whole prompt, with the two cached parts. */
  readonly input: number;
  readonly cacheRead: number;
  readonly cacheWrite: number;
  readonly output: number;
}

export interface ToolCall {
  readonly name: string;
  /** Text for a custom tool of the Responses API, such as Codex's `exec`. */
  readonly input: JsonObject | string;
  /** For a tool inside a namespace of the Responses API. */
  readonly namespace?: string;
}

/** The model's turn: a call if there is one, else a short text. */
export interface Turn {
  readonly id: string;
  readonly usage: Usage;
  readonly call?: ToolCall;
}

/** One answer, both whole and as server-sent events. */
export interface Reply {
  readonly whole: JsonObject;
  readonly events: readonly (JsonObject | '[DONE]')[];
}

export const ANSWER = 'ok';
