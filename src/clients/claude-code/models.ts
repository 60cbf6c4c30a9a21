import { asNumber, asString } from '../../base/values';
import type { Environment } from '../../files/environment';
import type { Model } from '../../tokens/models';
import type { Configured } from '../client';
import { isYes } from '../shared/listed';
import { has, modelOf } from './releases';
import type { Settings } from './settings';

/**
 * Claude Code compacts, and shows its percentage, against this much of a current model's window, with or without `[1m]`.
 * An older model with `[1m]`, and one that it does not know, get their whole window.
 */
const AUTO_COMPACT_WINDOW = 400_000;
const NO_MILLION = 'CLAUDE_CODE_DISABLE_1M_CONTEXT';

/** The window that Claude Code divides by. */
export function usedWindow(model: Model, settings: Settings, version?: string): Configured<number> {
  const variable = 'CLAUDE_CODE_AUTO_COMPACT_WINDOW';
  const chosen = Number(settings.env[variable]) || undefined;
  const full = fullWindow(model, settings, version);
  const isStated = statedWindow(model, settings.env) !== undefined;
  const isCurrent = isRecognised(model) && model.tokenizer === 'claude-new';
  const byDefault = isCurrent && !isStated && has('compactsEarly', version) ? AUTO_COMPACT_WINDOW : full.value;
  const limit = chosen ?? asNumber(settings.value('autoCompactWindow')) ?? byDefault;
  return {
    value: Math.min(full.value, Math.max(100_000, limit)),
    variable: full.variable ?? (chosen ? variable : undefined),
    assumed: !isRecognised(model) && !isStated && limit === byDefault,
  };
}

/** The model's window as Claude Code uses it: models on the old tokenizer get a million tokens only as `[1m]`. */
export function fullWindow(model: Model, settings: Settings, version?: string): Configured<number> {
  const { env } = settings;
  const stated = statedWindow(model, env);
  if (stated) return stated;
  if (model.tokenizer === 'claude-old' && !model.longContext) return { value: 200_000 };
  // Older releases add `[1m]` to their default model, and behind a gateway give every other one the small window.
  const named = asString(env.ANTHROPIC_MODEL ?? settings.value('model')) ?? 'default';
  const isLong = model.longContext || (named === 'default' && model.id === modelOf('opus', version));
  if (!isLong && !has('millionOnGateways', version) && settings.hasGateway)
    return { value: 200_000, variable: 'ANTHROPIC_BASE_URL' };
  return isYes(env[NO_MILLION]) ? { value: 200_000, variable: NO_MILLION } : { value: 1_000_000 };
}

/** The user's figure holds for a local or gateway model. For a Claude model it holds only with compaction off. */
function statedWindow(model: Model, env: Environment): Configured<number> | undefined {
  const variable = 'CLAUDE_CODE_MAX_CONTEXT_TOKENS';
  const value = Number.parseInt(env[variable] ?? '', 10);
  const isCustom = !isRecognised(model) && !/^claude-[^@]*$/i.test(model.written);
  const applies = isYes(env.DISABLE_COMPACT) || (isCustom && (!model.longContext || isYes(env[NO_MILLION])));
  return applies && value > 0 ? { value, variable } : undefined;
}

function isRecognised({ id, known }: Model): boolean {
  return known && id.startsWith('claude');
}

/** For another maker's model: the tokens of the short prompt on Claude, over those that a local model was sent. */
export function foreignDensity({ tokenizer }: Model): number | undefined {
  return tokenizer.startsWith('claude') ? undefined : 1.73;
}

export function hasLongPrompt(model: Model): boolean {
  return model.tokenizer === 'claude-old' || ['claude-opus-4-7', 'claude-sonnet-5'].includes(model.id);
}

/** The client's own rule of thumb, which sizes the skill listing. */
export function charactersPerToken(model: Model): number {
  return model.tokenizer === 'claude-old' ? 4 : 3;
}
