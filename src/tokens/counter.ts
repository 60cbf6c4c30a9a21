import type { JsonObject } from '../base/values';

export type Tokenizer = 'claude-new' | 'claude-old' | 'o200k' | 'gemini';

export const COUNTER_NAMES = ['estimate', 'vocabulary', 'api'] as const;
export type CounterName = (typeof COUNTER_NAMES)[number];

/** A tool as a model's API receives it. */
export interface SentTool {
  readonly name: string;
  readonly description?: string;
  readonly inputSchema: JsonObject;
}

/** The measured size of text that the project does not store. The last figure is for any other tokenizer. */
export type Size = readonly [claudeNew: number, claudeOld: number, other: number];

/** Counts for one model. */
export interface Counter {
  readonly name: CounterName;
  /** What does the counting, in words, for tooltips and reports. */
  readonly label: string;
  /** False when figures are shown with `≈`. */
  readonly exact: boolean;
  text(text: string): number;
  /** Without the preamble, which a request pays once. */
  tool(tool: SentTool): number;
  preamble(): number;
  /** For breakdowns and for text that is not sent up front, which never leave the machine. */
  readonly offline: Counter;
}

export function tokensOfSize(size: Size, tokenizer: Tokenizer): number {
  return size[tokenizer === 'claude-new' ? 0 : tokenizer === 'claude-old' ? 1 : 2];
}
