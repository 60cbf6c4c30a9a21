import { asNumber } from '../../base/values';
import type { Config } from './config';

export const LATEST = '0.177.3';
/** The last release that is known to send skill descriptions by default. */
export const WITH_DESCRIPTIONS = '0.172.0';

/** What Codex's bundled catalog says of a model. */
export interface Traits {
  /** Its row in the built-in table. */
  readonly row: string;
  /** Only then are MCP tools deferred. */
  readonly isInCatalog: boolean;
  readonly window: number;
  /** The most that `model_context_window` can ask for. */
  readonly largestWindow: number;
}

const USUAL = { window: 272_000, largestWindow: 872_000 };
const WIDE = { ...USUAL, window: 500_000 };
const FIXED = { ...USUAL, largestWindow: USUAL.window };

const CATALOG: Readonly<Record<string, typeof USUAL>> = {
  'gpt-6.3-astra': USUAL,
  'gpt-6.2-sol': WIDE,
  'gpt-6.2-astra': USUAL,
  'gpt-6.1-sol': WIDE,
  'gpt-6.1-terra': WIDE,
  'gpt-6-astra': USUAL,
  'gpt-6-sol': USUAL,
  'gpt-6-luna': USUAL,
  'gpt-5.6-sol': USUAL,
  'gpt-5.6-terra': USUAL,
  'gpt-5.6-luna': USUAL,
  'gpt-5.5': FIXED,
};
const ONLY_IN_LATEST = ['gpt-6.3-astra'];

export function defaultModel(version = LATEST): string {
  return version === LATEST ? 'gpt-6.3-astra' : 'gpt-6.2-sol';
}

/** Codex finds a model by the start of its id. */
export function traitsOf(modelId: string, version = LATEST): Traits {
  const found = Object.entries(CATALOG).find(
    ([id]) => modelId.startsWith(id) && (version === LATEST || !ONLY_IN_LATEST.includes(id)),
  );
  return found ? { row: found[0], isInCatalog: true, ...found[1] } : { row: 'other', isInCatalog: false, ...FIXED };
}

export function configuredWindow(config: Config, { largestWindow }: Traits): number | undefined {
  const value = asNumber(config.value('model_context_window'));
  return value && value > 0 ? Math.min(value, largestWindow) : undefined;
}
