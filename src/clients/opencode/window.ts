import { asNumber, asObject, valueAt } from '../../base/values';
import { normaliseModelId, type Model } from '../../tokens/models';
import type { Configured } from '../client';
import { copilotLimits } from '../shared/copilotLimits';
import type { Config } from './config';

/** OpenCode divides by the `limit.context` of the model at its provider. `configured` is the model that the config names. */
export function contextLimit(model: Model, config: Config, configured: string): Configured<number> | undefined {
  const spelling = [model.written, configured].find((id) => id.includes('/') && normaliseModelId(id) === model.id);
  const [provider, ...rest] = spelling?.split('/') ?? [];
  const declared = Object.entries(asObject(config.value('provider')))
    .filter(([name]) => provider === undefined || name === provider)
    .flatMap(([, entry]) => Object.entries(asObject(asObject(entry).models)));
  const found =
    declared.find(([id]) => id === rest.join('/')) ?? declared.find(([id]) => normaliseModelId(id) === model.id);
  const value = asNumber(valueAt(found?.[1], ['limit', 'context']));
  if (value && value > 0) return { value };
  if (provider?.startsWith('github-copilot')) return { value: copilotLimits(model).context, assumed: true };
  // A gateway may allow less than the model's maker does.
  const isMaker = provider === undefined || ['anthropic', 'openai', 'google'].includes(provider);
  return isMaker ? undefined : { value: model.window, assumed: true };
}
