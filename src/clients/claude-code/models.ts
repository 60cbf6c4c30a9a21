import type { Environment } from '../../files/environment';
import type { Model } from '../../tokens/models';
import type { Configured } from '../client';
import { isYes } from '../shared/listed';

/** The model's window as Claude Code uses it: models on the old tokenizer get a million tokens only as `[1m]`. */
export function fullWindow(model: Model, env: Environment): Configured<number> {
  const variable = 'CLAUDE_CODE_DISABLE_1M_CONTEXT';
  if (model.tokenizer === 'claude-old' && !model.longContext) return { value: 200_000 };
  return isYes(env[variable]) ? { value: 200_000, variable } : { value: 1_000_000 };
}

export function hasLongPrompt(model: Model): boolean {
  return model.tokenizer === 'claude-old' || ['claude-opus-4-7', 'claude-sonnet-5'].includes(model.id);
}

/** The client's own rule of thumb, which sizes the skill listing. */
export function charactersPerToken(model: Model): number {
  return model.tokenizer === 'claude-old' ? 4 : 3;
}
