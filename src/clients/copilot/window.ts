import type { Model } from '../../tokens/models';
import type { Configured, Place } from '../client';
import { copilotLimits } from '../shared/copilotLimits';
import { Settings } from './settings';

/** The cap on the prompt: the one stated for a provider of the user's own, else that of GitHub's service. */
export function promptLimit(model: Model, place: Place): Configured<number> {
  const { env } = place.host;
  const variable = 'COPILOT_PROVIDER_MAX_PROMPT_TOKENS';
  const stated = Number(env[variable]);
  if (env.COPILOT_PROVIDER_BASE_URL && Number.isSafeInteger(stated) && stated > 0)
    return { value: stated, variable, assumed: false };
  const { prompt, longPrompt } = copilotLimits(model);
  return { value: new Settings(place).value('contextTier') === 'long_context' ? longPrompt : prompt, assumed: true };
}
