import type { Tokenizer } from './counter';
import published from './published.json';
import type { ToolFormat } from './toolFormats';

/** The date of the published windows and prices, which `npm run models` fetches. */
export const MODEL_DATA_DATE: string = published.date;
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

/** The window, the prices of input and of cached input, and the size above which these are multiplied by a factor. */
type Row = readonly number[];

/** OpenAI's long models are published with the size at which their price doubles as their window. */
const [GPT_SURCHARGE_ABOVE, LONG_GPT_WINDOW] = [272_000, 1_050_000];

/** Where the published table is wrong, and the retired models that it has dropped, which settings still name. */
const CORRECTIONS: Readonly<Record<string, Row>> = {
  'claude-sonnet-4-5': [200_000, 3, 0.3],
  'claude-opus-4-1': [200_000, 15, 1.5],
  'claude-opus-4': [200_000, 15, 1.5],
  'claude-sonnet-4': [200_000, 3, 0.3],
  'claude-3-7-sonnet': [200_000, 3, 0.3],
  'claude-3-5-sonnet': [200_000],
  'claude-3-5-haiku': [200_000, 0.8, 0.08],
  'claude-3-opus': [200_000],
  'claude-3-haiku': [200_000, 0.25, 0.03],
  'gpt-5.6': published.models['gpt-5.6-sol'],
  'gpt-5': [400_000, 1.25, 0.125],
  'gpt-5-mini': [400_000, 0.25, 0.025],
  'gpt-5-nano': [400_000, 0.05, 0.005],
  'gemini-3-pro': [GEMINI_WINDOW, 2, 0.2, 200_000, 2],
  'gemini-2.5-pro': [GEMINI_WINDOW, 1.25, 0.125, 200_000, 2],
};

const MODELS: ReadonlyMap<string, Row> = new Map(Object.entries({ ...published.models, ...CORRECTIONS }));

/** No published table has these: the frame of a Claude model's request, and its preambles. */
const OVERHEADS: readonly (readonly [models: RegExp, frame: number, preamble?: Model['preamble']])[] = [
  [/^claude-fable-5$/, 6],
  [/^claude-(opus|sonnet)-5-5$/, 8, [286, 286]],
  [/^claude-haiku-5-5$/, 8, [286, 406]],
  [/^claude-opus-5$/, 6, [286, 406]],
  [/^claude-sonnet-5$/, 6, [354, 474]],
  [/^claude-opus-4-8$/, 6, [290, 410]],
  [/^claude-opus-4-7$/, 11, [675, 804]],
  [/^claude-(opus|sonnet)-4-6$/, 7, [497, 589]],
  [/^claude-\w+-4-5$/, 7, [496, 588]],
  [/^claude-(opus-4-1|opus-4|sonnet-4|3-7-sonnet)$/, 7, [313, 315]],
  [/^claude-3-5-sonnet$/, 7, [294, 261]],
  [/^claude-3-(5-)?haiku$/, 7, [264, 340]],
  [/^claude-3-opus$/, 7, [530, 281]],
];

/** Its name hides the model behind it, which for the agents that run on Bedrock is nearly always Claude. */
const BEDROCK_PROFILE = /^arn:aws[\w-]*:bedrock:.*:(application-inference-profile|provisioned-model)\//;

const ALIASES: ReadonlyMap<string, string> = new Map([
  ['opus', 'claude-opus-5-6'],
  ['sonnet', 'claude-sonnet-5-6'],
  ['haiku', 'claude-haiku-5-5'],
  ['fable', 'claude-fable-5-2'],
]);

export const MODEL_IDS: readonly string[] = [...MODELS.keys()];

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
  const [listed, input, cacheRead, above, factor] = MODELS.get(id) ?? [];
  const [, frame, preamble] = OVERHEADS.find(([models]) => models.test(id)) ?? [];
  const longContext = /\[1m\]\s*$/i.test(written);
  const window = longContext ? MILLION : above === GPT_SURCHARGE_ABOVE ? LONG_GPT_WINDOW : listed;
  const family = listed === undefined && BEDROCK_PROFILE.test(written) ? 'claude' : id;
  const defaults = familyDefaults(family);
  return {
    id,
    written,
    ...defaults,
    known: listed !== undefined,
    longContext,
    window: window ?? ASSUMED_WINDOW,
    windowAssumed: window === undefined,
    frame: frame ?? defaults.frame,
    preamble: preamble ?? defaults.preamble,
    preambleAssumed: family.startsWith('claude') && !preamble,
    price: input && cacheRead ? { input, cacheRead } : undefined,
    surcharge: above && factor ? { above, factor } : undefined,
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
