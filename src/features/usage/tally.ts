import { sha256 } from '../../base/hash';
import type { HookRun, LogEvent, LoggedHooks } from '../../clients/logs';

export type Turn = Extract<LogEvent, { type: 'turn' }>;
export type Use = Extract<LogEvent, { type: 'use' }>;

/** Counts the text of a result for the model that received it. */
export type ResultCounter = (text: string, model: string | undefined) => number;

/** The counts and names of one conversation. An event that is logged again replaces the earlier one. */
export class Tally {
  readonly turns = new Map<string | number, Turn>();
  readonly uses = new Map<string | number, Use>();
  /** Tokens by the id of the use. */
  readonly results = new Map<string, number>();
  cwd?: string;
  version?: string;
  lastTurn?: Turn;
  /** The time of a clear or compaction that no turn has followed. */
  resetAt?: number;
  /** When its log was last written, which is all that dates a conversation without a turn. */
  writtenAt?: number;
  private readonly hookRuns = new Map<string, HookRun & { readonly digest: string }>();

  constructor(
    private readonly count: ResultCounter,
    public isSubagent?: boolean,
  ) {}

  add(event: LogEvent): void {
    switch (event.type) {
      case 'about':
        this.cwd ??= event.cwd;
        this.isSubagent ??= event.isSubagent;
        this.version = event.version ?? this.version;
        break;
      case 'turn':
        return this.addTurn(event);
      case 'reset':
        this.resetAt = event.time;
        break;
      case 'use': {
        const key = event.id === undefined ? this.uses.size : `${event.kind}:${event.id}`;
        if (!this.uses.has(key)) this.uses.set(key, event);
        break;
      }
      case 'hook':
        return this.addHookRun(event);
      case 'result':
        this.results.set(event.id, this.count(event.text, this.lastTurn?.model));
    }
  }

  get firstTurn(): Turn | undefined {
    return this.turns.values().next().value;
  }

  get activeAt(): number {
    // A reset may be logged without a time.
    return this.resetAt || (this.lastTurn?.time ?? this.writtenAt ?? 0);
  }

  get hooks(): LoggedHooks | undefined {
    const runs = Array.from(this.hookRuns.values(), ({ digest: _, ...run }) => run);
    return this.firstTurn && { startedAt: this.firstTurn.time, runs };
  }

  /** After the first turn, one run of each hook is kept, so that the figures do not change with every tool call. */
  private addHookRun({ event, handler, text }: Extract<LogEvent, { type: 'hook' }>): void {
    const [isAtStart, digest] = [this.turns.size === 0, sha256(text)];
    const key = JSON.stringify([event, handler, isAtStart && digest]);
    // The same text may be logged first with its handler and then without.
    const isRepeated = !handler && [...this.hookRuns.values()].some((run) => run.handler && run.digest === digest);
    if (isRepeated || this.hookRuns.has(key)) return;
    this.hookRuns.set(key, { event, handler, tokens: this.count(text, this.lastTurn?.model), isAtStart, digest });
  }

  private addTurn(turn: Turn): void {
    // Failed requests are logged without input, and say nothing of the window.
    if (!(turn.tokens > 0) || !Number.isFinite(turn.tokens + turn.time)) return;
    const key = turn.id ?? this.turns.size;
    const earlier = this.turns.get(key);
    // One client logs the model and the window in separate records.
    const merged = { ...turn, model: turn.model ?? earlier?.model, window: turn.window ?? earlier?.window };
    this.turns.set(key, merged);
    if (!earlier) this.resetAt = undefined;
    if (!earlier || earlier === this.lastTurn) this.lastTurn = merged;
  }
}
