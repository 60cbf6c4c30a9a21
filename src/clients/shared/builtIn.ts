import { sum } from '../../base/collections';
import type { Tokenizer } from '../../tokens/counter';
import { resolveModel, type Model } from '../../tokens/models';
import type { Scan } from './scan';

/** Tokens of the client's own text and of each of its tools. */
export interface Cost {
  readonly text: number;
  readonly tools: Readonly<Record<string, number | undefined>>;
}

/** One model's request in an empty folder, measured by `npm run conformance`. */
export interface Baseline extends Cost {
  /** Entries of the client's own listings, which are part of `text`: tokens and characters. */
  readonly lines?: Readonly<Record<string, readonly number[] | undefined>>;
  /** What a setting changes, as a difference. */
  readonly variants: Readonly<Record<string, Cost | undefined>>;
}

/** An entry of the client's own in a listing, with the length of its text. */
export interface BundledEntry {
  readonly name: string;
  readonly characters: number;
}

/** By client version, then by model. */
export type BuiltInTable = Readonly<Record<string, Readonly<Record<string, Baseline | undefined>> | undefined>>;

/** Tokens of English prompts and schemas, relative to o200k. Only for a model that has no baseline of its own. */
const DENSITY: Readonly<Record<Tokenizer, number>> = { 'claude-new': 1.47, 'claude-old': 1.15, o200k: 1, gemini: 1.06 };

export function densityOf({ tokenizer }: Model): number {
  return DENSITY[tokenizer];
}

export const OWN_PROMPT = 'The instructions and tools that come with the agent, sent even in an empty folder.';

/** The client's own prompt and tools, adjusted for the user's settings. */
export class BuiltIn {
  private text: number;
  private readonly tools: Map<string, number>;
  private readonly baseline: Baseline;
  private readonly scale: number;
  private readonly assumption: string;

  /** `similarModel` stands in when the table lacks the model. `similarDensity` is that of its row, where it was measured. */
  constructor(
    private readonly scan: Scan,
    table: BuiltInTable,
    similarModel: string,
    similarDensity?: number,
  ) {
    const { model, version = '' } = scan.context;
    const rows = table[version] ?? {};
    const measuredOn = Object.hasOwn(rows, model.id) ? model.id : similarModel;
    const baseline = rows[measuredOn];
    if (!baseline) throw new Error(`no built-in cost for ${scan.clientLabel} ${version} on ${measuredOn}`);
    this.baseline = baseline;
    this.text = baseline.text;
    this.tools = new Map(Object.entries(baseline.tools).map(([name, tokens = 0]) => [name, tokens]));
    this.scale = densityOf(model) / (similarDensity ?? densityOf(resolveModel(measuredOn)));
    this.assumption = measuredOn === model.id ? '' : `; assumed to be as with ${measuredOn}`;
  }

  get toolNames(): string[] {
    return [...this.tools].filter(([, tokens]) => tokens > 0).map(([name]) => name);
  }

  lines(prefix: string): BundledEntry[] {
    const entries = Object.entries(this.baseline.lines ?? {}).filter(([key]) => key.startsWith(prefix));
    return entries.map(([key, size]) => ({ name: key.slice(prefix.length), characters: size?.[1] ?? 0 }));
  }

  /** Removes the entries with this prefix that the client leaves out, and gives the others. */
  keepLines(prefix: string, isKept: (name: string) => boolean): BundledEntry[] {
    for (const { name } of this.lines(prefix)) if (!isKept(name)) this.removeLine(prefix + name);
    return this.lines(prefix).filter(({ name }) => isKept(name));
  }

  variant(name: string): Cost {
    return this.baseline.variants[name] ?? { text: 0, tools: {} };
  }

  /** A variant's whole cost, for one that is shown as a row of its own. */
  tokensOf(name: string): number {
    const { text, tools } = this.variant(name);
    return Math.round(this.scale * (text + sum(Object.values(tools).map((tokens) => tokens ?? 0))));
  }

  apply(variant: string | Cost): void {
    const { text, tools } = typeof variant === 'string' ? this.variant(variant) : variant;
    this.text += text;
    for (const [name, tokens = 0] of Object.entries(tools)) this.tools.set(name, (this.tools.get(name) ?? 0) + tokens);
  }

  addTokens(tokens: number): void {
    this.text += tokens;
  }

  /** Puts this many tokens in place of the measured text. What was applied before stays. */
  replaceText(tokens: number): void {
    this.text += tokens / this.scale - this.baseline.text;
  }

  removeLine(key: string, share = 1): void {
    this.text -= share * (this.baseline.lines?.[key]?.[0] ?? 0);
  }

  removeTools(isRemoved: (name: string) => boolean): void {
    for (const name of this.toolNames.filter(isRemoved)) this.tools.delete(name);
  }

  /** `idLabel` names the client in the item's id, which must not follow a change of label. */
  addItem(
    idLabel = this.scan.clientLabel,
    release = `${this.scan.clientLabel} ${this.scan.context.version ?? ''}`,
  ): void {
    const tools = sum(this.toolNames.map((name) => this.tools.get(name) ?? 0));
    const tokens = Math.round(this.scale * Math.max(0, this.text + tools)) + this.scan.context.model.frame;
    const [name, idName] = [`${this.scan.clientLabel} prompt and tools`, `${idLabel} prompt and tools`];
    const reason = `${OWN_PROMPT} Measured on ${release}${this.assumption}.`;
    this.scan.add({ kind: 'built-in', name, idName, load: 'always', tokens, reason });
    addPreamble(this.scan);
  }
}

export function addPreamble(scan: Scan): void {
  const { counter, model } = scan.context;
  const tokens = counter.preamble();
  const assumed = model.preambleAssumed && counter.name !== 'api' ? ' Its size is assumed for this model.' : '';
  const [name, idName] = ['Directions for calling tools', 'Tool preamble'];
  const reason = `Text that the model's provider adds once to any request with tools, to tell the model how to call them.${assumed}`;
  if (tokens > 0) scan.add({ kind: 'preamble', name, idName, load: 'always', tokens, reason });
}
