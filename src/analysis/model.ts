import { InputError } from '../base/errors';
import type { Client, Configured, Place } from '../clients/client';
import type { ProjectFile } from '../project/projectFile';
import { MODEL_DATA_DATE, normaliseModelId, resolveModel, type Model } from '../tokens/models';
import type { AnalysisRequest } from './request';

export interface ModelInUse {
  readonly model: Model;
  /** The client's release. */
  readonly version?: string;
  readonly window: number;
  readonly windowAssumed: boolean;
  /** The date of the prices, or `override`. */
  readonly prices: string;
  readonly variables: readonly string[];
}

/** The user's choice comes first, then their overrides, the client's own configuration and the model table. */
export function chooseModel(client: Client, place: Place, project: ProjectFile, request: AnalysisRequest): ModelInUse {
  const version = request.clientVersion ?? client.versions[0];
  if (version !== undefined && !client.versions.includes(version)) {
    throw new InputError(
      `no figures for ${client.label} ${version}; choose from ${client.versions.join(', ') || 'no versions'}`,
    );
  }
  const configured: Configured<string> = request.model ? { value: request.model } : client.model(place, version);
  const listed = resolveModel(configured.value);
  const overrides = [project.settings.models, request.models].flatMap((models) => Object.entries(models ?? {}));
  const override = overrides.findLast(([id]) => normaliseModelId(id) === listed.id)?.[1];
  const input = override?.input ?? listed.price?.input;
  const cacheRead =
    override?.cacheRead ?? (typeof override?.input === 'number' ? override.input / 10 : listed.price?.cacheRead);
  const model = { ...listed, price: input === undefined || cacheRead === undefined ? undefined : { input, cacheRead } };
  const chosenWindow = request.window ?? override?.window ?? undefined;
  const ownWindow = chosenWindow === undefined ? client.window?.(model, place) : undefined;
  return {
    model,
    version,
    window: chosenWindow ?? ownWindow?.value ?? model.window,
    windowAssumed:
      chosenWindow === undefined &&
      (ownWindow ? ownWindow.assumed === true : model.windowAssumed || configured.assumed === true),
    prices: typeof (override?.input ?? override?.cacheRead) === 'number' ? 'override' : MODEL_DATA_DATE,
    variables: [configured.variable, ownWindow?.variable].filter((name) => name !== undefined),
  };
}
