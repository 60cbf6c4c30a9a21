import { asArray, asNumber, asObject, asString, valueAt, type JsonObject } from '../../base/values';
import type { Model } from '../../tokens/models';
import type { Configured, Place } from '../client';
import { readQuietly } from '../shared/settings';
import { Config } from './config';
import { traitsOf, type Traits } from './releases';

/** Codex keeps the rest of the window back. */
const USABLE_PERCENT = 95;

export function configuredWindow(config: Config, { largestWindow }: Traits): number | undefined {
  const value = asNumber(config.value('model_context_window'));
  return value && value > 0 ? Math.min(value, largestWindow) : undefined;
}

export function usableWindow(model: Model, place: Place, version?: string): Configured<number> {
  const config = new Config(place);
  const traits = traitsOf(model.id, version);
  const entry = ownCatalogEntry(model, place, config);
  const sizeOf = (key: string): number | undefined => Math.max(0, asNumber(entry?.[key]) ?? 0) || undefined;
  const listed = sizeOf('context_window') ?? sizeOf('max_context_window');
  const largestWindow = entry ? (sizeOf('max_context_window') ?? Infinity) : traits.largestWindow;
  const stated = configuredWindow(config, { ...traits, largestWindow }) ?? listed;
  const percent = sizeOf('effective_context_window_percent') ?? USABLE_PERCENT;
  return {
    value: Math.max(1, Math.floor(((stated ?? traits.window) * percent) / 100)),
    assumed: !traits.isInCatalog && stated === undefined,
  };
}

/** People describe a local or gateway model in a catalog of their own, where the longest matching start wins. */
function ownCatalogEntry({ written }: Model, place: Place, config: Config): JsonObject | undefined {
  const path = config.path('model_catalog_json');
  const [catalog] = readQuietly(place, path ? [path] : [], 'json');
  const slugOf = ({ slug }: JsonObject): string => asString(slug) ?? '';
  return asArray(valueAt(catalog?.value, ['models']))
    .map(asObject)
    .filter((entry) => slugOf(entry) !== '' && written.startsWith(slugOf(entry)))
    .sort((a, b) => slugOf(b).length - slugOf(a).length)[0];
}
