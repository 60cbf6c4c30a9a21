import type { Tokenizer } from './counter';
import type { ToolFormat } from './toolFormats';

/** When the windows and prices below were last checked. */
export const MODEL_DATA_DATE = '2026-12-25';
const ASSUMED_WINDOW = 200_000;
const MILLION = 1_000_000;
export const GEMINI_WINDOW = 1_048_576;

/** US dollars per million input tokens. */
export interface Price {
  readonly input: number;
  readonly cacheRead: number;
}

export interface Model {
  /** Without provider, date or suffix. */
  readonly id: string;
  /** As the user or the client spells it. */
  readonly written: string;
  readonly tokenizer: Tokenizer;
  readonly toolFormat: ToolFormat;
  readonly window: number;
  readonly windowAssumed: boolean;
  /** False when the tokenizer is a guess from the name. */
  readonly known: boolean;
  /** The id asked for the long-context variant. */
  readonly longContext: boolean;
  /** What a request costs before any content. */
  readonly frame: number;
  readonly systemFrame: number;
  /** Paid once by a request with tools: with a free choice of tool, and with a forced one. */
  readonly preamble: readonly [auto: number, forced: number];
  readonly preambleAssumed: boolean;
  readonly price?: Price;
  /** Prompts above this size cost a multiple of the price. */
  readonly surcharge?: { readonly above: number; readonly factor: number };
}

type Row = Partial<Pick<Model, 'window' | 'frame' | 'preamble' | 'price' | 'surcharge'>>;

function claude(window: number, frame: number, preamble: Row['preamble'], input?: number, cacheRead?: number): Row {
  return {
    window,
    frame,
    preamble,
    price: input === undefined ? undefined : { input, cacheRead: cacheRead ?? input / 10 },
  };
}

function priced(window: number, input: number, cacheRead: number, doublesAbove?: number): Row {
  return {
    window,
    price: { input, cacheRead },
    surcharge: doublesAbove ? { above: doublesAbove, factor: 2 } : undefined,
  };
}

function longGpt(input: number, cacheRead: number): Row {
  return priced(1_050_000, input, cacheRead, 272_000);
}

const MODELS: Readonly<Record<string, Row>> = {
  'claude-opus-5-6': { frame: 8 },
  'claude-sonnet-5-6': { frame: 8 },
  'claude-fable-5-2': claude(MILLION, 8, undefined, 8, 0.2),
  'claude-fable-5-1': claude(MILLION, 8, undefined, 10, 0.25),
  'claude-fable-5': claude(MILLION, 6, undefined, 10),
  'claude-opus-5-5': claude(MILLION, 8, [286, 286], 4, 0.2),
  'claude-sonnet-5-5': claude(MILLION, 8, [286, 286], 2, 0.1),
  'claude-haiku-5-5': { ...claude(MILLION, 8, [286, 406], 0.1, 0.01), surcharge: { above: 100_000, factor: 5 } },
  'claude-opus-5': claude(MILLION, 6, [286, 406], 5),
  'claude-sonnet-5': claude(MILLION, 6, [354, 474], 2),
  'claude-opus-4-8': claude(MILLION, 6, [290, 410], 5),
  'claude-opus-4-7': claude(MILLION, 11, [675, 804], 5),
  'claude-opus-4-6': claude(MILLION, 7, [497, 589], 5),
  'claude-sonnet-4-6': claude(MILLION, 7, [497, 589], 3),
  'claude-opus-4-5': claude(200_000, 7, [496, 588], 5),
  'claude-sonnet-4-5': claude(200_000, 7, [496, 588], 3),
  'claude-haiku-4-5': claude(200_000, 7, [496, 588], 1),
  'claude-opus-4-1': claude(200_000, 7, [313, 315], 15),
  'claude-opus-4': claude(200_000, 7, [313, 315], 15),
  'claude-sonnet-4': claude(200_000, 7, [313, 315], 3),
  'claude-3-7-sonnet': claude(200_000, 7, [313, 315], 3),
  'claude-3-5-sonnet': claude(200_000, 7, [294, 261]),
  'claude-3-5-haiku': claude(200_000, 7, [264, 340], 0.8),
  'claude-3-opus': claude(200_000, 7, [530, 281]),
  'claude-3-haiku': claude(200_000, 7, [264, 340], 0.25, 0.03),
  'gpt-6.3-astra': {},
  'gpt-6.2-astra': longGpt(8, 0.4),
  'gpt-6.2-sol': longGpt(2, 0.1),
  'gpt-6.1-sol': longGpt(2, 0.1),
  'gpt-6.1-terra': longGpt(1, 0.05),
  'gpt-6-astra': longGpt(10, 1),
  'gpt-6-sol': longGpt(2, 0.2),
  'gpt-6-luna': longGpt(0.1, 0.01),
  'gpt-5.6': longGpt(4, 0.4),
  'gpt-5.6-sol': longGpt(4, 0.4),
  'gpt-5.6-terra': longGpt(2, 0.2),
  'gpt-5.6-luna': longGpt(0.2, 0.02),
  'gpt-5.5': longGpt(5, 0.5),
  'gpt-5.4': longGpt(2.5, 0.25),
  'gpt-5.4-mini': priced(400_000, 0.75, 0.075),
  'gpt-5.4-nano': priced(400_000, 0.2, 0.02),
  'gpt-5.3-codex': priced(400_000, 1.75, 0.175),
  'gpt-5.2': priced(400_000, 1.75, 0.175),
  'gpt-5.1': priced(400_000, 1.25, 0.125),
  'gpt-5': priced(400_000, 1.25, 0.125),
  'gpt-5-mini': priced(400_000, 0.25, 0.025),
  'gpt-5-nano': priced(400_000, 0.05, 0.005),
  'gpt-4.1': priced(1_047_576, 2, 0.5),
  'gpt-4.1-mini': priced(1_047_576, 0.4, 0.1),
  'gpt-4o': priced(128_000, 2.5, 1.25),
  'gpt-4o-mini': priced(128_000, 0.15, 0.075),
  'gemini-4-argon': priced(GEMINI_WINDOW, 2, 0.1),
  'gemini-3.1-pro': priced(GEMINI_WINDOW, 2, 0.2, 200_000),
  'gemini-3.8-flash': priced(GEMINI_WINDOW, 0.75, 0.075),
  'gemini-3.5-flash': priced(GEMINI_WINDOW, 1.5, 0.15),
  'gemini-3.5-flash-lite': priced(GEMINI_WINDOW, 0.3, 0.03),
  'gemini-3-pro': priced(GEMINI_WINDOW, 2, 0.2, 200_000),
  'gemini-3-flash': priced(GEMINI_WINDOW, 0.5, 0.05),
  'gemini-2.5-pro': priced(GEMINI_WINDOW, 1.25, 0.125, 200_000),
  'gemini-2.5-flash': priced(GEMINI_WINDOW, 0.3, 0.03),
};

const ALIASES: ReadonlyMap<string, string> = new Map([
  ['opus', 'claude-opus-5-6'],
  ['sonnet', 'claude-sonnet-5-6'],
  ['haiku', 'claude-haiku-5-5'],
  ['fable', 'claude-fable-5-2'],
]);

export const MODEL_IDS: readonly string[] = Object.keys(MODELS);

/** One spelling for the dated, dotted, suffixed and provider-prefixed ids that clients and APIs use. */
export function normaliseModelId(written: string): string {
  const bare = written
    .trim()
    .toLowerCase()
    .replace(/\[1m\]$/, '')
    .replace(/^.*\//, '')
    .replace(/^([a-z-]+[.:])+(?=claude|gpt|gemini)/, '')
    .replace(/(-v\d+(:\d+)?)?(@.*)?$/, '')
    .replace(/-(\d{8}|\d{4}-\d\d-\d\d|latest|preview.*)$/, '');
  const id = ALIASES.get(bare) ?? bare.replace(/^(?=(opus|sonnet|haiku|fable)-\d)/, 'claude-');
  if (!id.startsWith('claude')) return id;
  return id
    .replaceAll('.', '-')
    .replace(/-0$/, '')
    .replace(/^claude-([4-9](?:-\d)?)-([a-z]+)$/, 'claude-$2-$1');
}

export function resolveModel(written: string): Model {
  const id = normaliseModelId(written);
  const row = Object.hasOwn(MODELS, id) ? MODELS[id] : undefined;
  const longContext = /\[1m\]\s*$/i.test(written);
  const window = longContext ? MILLION : row?.window;
  const defaults = familyDefaults(id);
  return {
    id,
    written,
    ...defaults,
    known: row !== undefined,
    longContext,
    window: window ?? ASSUMED_WINDOW,
    windowAssumed: window === undefined,
    frame: row?.frame ?? defaults.frame,
    preamble: row?.preamble ?? defaults.preamble,
    preambleAssumed: id.startsWith('claude') && !row?.preamble,
    price: row?.price,
    surcharge: row?.surcharge,
  };
}

export type Api = 'Anthropic' | 'OpenAI' | 'Google';

/** Whose API serves a model; nothing for one that anyone may host. */
export function apiOf({ id }: Model): Api | undefined {
  if (id.startsWith('claude')) return 'Anthropic';
  if (id.startsWith('gemini')) return 'Google';
  return /^(?:gpt-\d|o\d|codex)/.test(id) ? 'OpenAI' : undefined;
}

/** The generation of a Claude or Gemini model, such as 4.6. An id without one is taken for the newest. */
export function versionOf(id: string): number {
  const [, major = '9', minor = '0'] = /(\d+)(?:[-.](\d)\b)?/.exec(id) ?? [];
  return Number(`${major}.${minor}`);
}

function familyDefaults(id: string): Pick<Model, 'tokenizer' | 'toolFormat' | 'frame' | 'systemFrame' | 'preamble'> {
  const version = versionOf(id);
  if (/^gem(ini|ma)/.test(id)) {
    const toolFormat = version >= 3 ? 'gemini' : 'gemini-2';
    return { tokenizer: 'gemini', toolFormat, frame: 1, systemFrame: 1, preamble: [0, 0] };
  }
  if (!id.startsWith('claude'))
    return { tokenizer: 'o200k', toolFormat: 'o200k', frame: 7, systemFrame: 4, preamble: [15, 15] };
  const systemFrame = version >= 4.6 ? 1 : 0;
  return version >= 4.7
    ? { tokenizer: 'claude-new', toolFormat: 'claude-new', frame: 8, systemFrame, preamble: [286, 406] }
    : {
        tokenizer: 'claude-old',
        toolFormat: version < 4.5 ? 'claude-ascii' : 'claude-old',
        frame: 7,
        systemFrame,
        preamble: [313, 315],
      };
}
