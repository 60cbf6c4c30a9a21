import { InputError } from '../base/errors';
import { compareVersions } from '../base/versions';
import { formatCount } from '../base/wording';
import type { Client, Configured, ModelMaker, Place } from '../clients/client';
import type { ProjectFile } from '../project/projectFile';
import { MODEL_DATA_DATE, normaliseModelId, resolveModel, type Model } from '../tokens/models';
import type { AnalysisRequest } from './request';

interface ModelInUse {
  readonly model: Model;
  /** The client's release. */
  readonly version?: string;
  readonly window: number;
  readonly windowAssumed: boolean;
  /** Whether the user set the window. */
  readonly windowChosen: boolean;
  /** The date of the prices, or `override`. */
  readonly prices: string;
  readonly variables: readonly string[];
  readonly notes: readonly string[];
}

const MODEL_NAMES: Readonly<Record<ModelMaker, RegExp>> = {
  anthropic: /^claude/,
  google: /^gem(ini|ma)/,
  openai: /^(gpt|codex|o\d)/,
};

/** The user's choice comes first, then their settings and overrides, the client's own configuration, its log and the model table. */
export function chooseModel(client: Client, place: Place, project: ProjectFile, request: AnalysisRequest): ModelInUse {
  const seen = request.scope === 'committed' ? undefined : request.seen;
  const { version, note } = chooseVersion(client, place, request);
  const { model: preferred, window: preferredWindow } = request.preferred ?? {};
  const chosen = request.model || (preferred && canRun(client, preferred) ? preferred : undefined);
  const own: Configured<string> = chosen ? { value: chosen } : client.model(place, version);
  const configured: Configured<string> = own.isDefault && seen?.model ? { value: seen.model } : own;
  const listed = resolveModel(configured.value);
  const overrides = [project.settings.models, request.models].flatMap((models) => Object.entries(models ?? {}));
  const override = overrides.findLast(([id]) => normaliseModelId(id) === listed.id)?.[1];
  const input = override?.input ?? listed.price?.input;
  const cacheRead =
    override?.cacheRead ?? (typeof override?.input === 'number' ? override.input / 10 : listed.price?.cacheRead);
  const model = { ...listed, price: input === undefined || cacheRead === undefined ? undefined : { input, cacheRead } };
  const chosenWindow = request.window ?? preferredWindow ?? override?.window ?? undefined;
  const ownWindow = chosenWindow === undefined ? client.window?.(model, place, request.editor, version) : undefined;
  return {
    model,
    version,
    window: chosenWindow ?? ownWindow?.value ?? model.window,
    windowAssumed:
      chosenWindow === undefined &&
      (ownWindow?.assumed ?? ((!ownWindow && model.windowAssumed) || configured.assumed === true)),
    windowChosen: chosenWindow !== undefined,
    notes: [
      ...(model.known ? [] : [`${model.id} is not in the model table, so its tokenizer is assumed.`]),
      ...(note ? [note] : []),
      ...profileNotes(client, place, request),
      ...unfollowedSettings(client, model, request),
    ],
    prices: typeof (override?.input ?? override?.cacheRead) === 'number' ? 'override' : MODEL_DATA_DATE,
    variables: [configured.variable, ownWindow?.variable].filter((name) => name !== undefined),
  };
}

/** A model of no known maker may be served through a gateway, so any client can run it. */
function canRun({ modelMaker }: Client, model: string): boolean {
  const id = normaliseModelId(model);
  return !modelMaker || Object.entries(MODEL_NAMES).every(([maker, names]) => maker === modelMaker || !names.test(id));
}

/** Nothing on disk says which profile the user starts with, so they are named. */
function profileNotes(client: Client, place: Place, { profile, scope = 'all' }: AnalysisRequest): string[] {
  const names = scope === 'all' ? (client.profiles?.(place) ?? []) : undefined;
  if (profile !== undefined && names?.includes(profile) === false) {
    const choice = names.length > 0 ? `; choose from ${names.join(', ')}` : '';
    throw new InputError(`${client.label} has no profile "${profile}"${choice}`);
  }
  if (profile !== undefined || !names?.length) return [];
  return [
    `This is ${client.label} without a profile. If you start it with one (${names.join(', ')}), pick that with --profile or Switch Agent.`,
  ];
}

function unfollowedSettings(client: Client, { id }: Model, { model, window, preferred }: AnalysisRequest): string[] {
  const notes: string[] = [];
  if (preferred?.model && normaliseModelId(preferred.model) !== id) {
    notes.push(
      model
        ? `The model that you picked, ${id}, overrides ${preferred.model} from the contextRent.model setting.`
        : `${client.label} cannot run ${preferred.model} from the contextRent.model setting, so its own model, ${id}, is counted.`,
    );
  }
  if (window && preferred?.window && window !== preferred.window) {
    notes.push(
      `The window that you picked, ${formatCount(window)} tokens, overrides ${formatCount(preferred.window)} from the contextRent.window setting.`,
    );
  }
  return notes;
}

/** A measured release stands for those after it, and the oldest also for those before. A ceiling ignores what is installed. */
function chooseVersion(client: Client, place: Place, request: AnalysisRequest): { version?: string; note?: string } {
  const { label, versions } = client;
  const given =
    request.clientVersion ??
    (request.scope === 'committed' ? undefined : client.installedVersion?.(place, !request.withoutLogs));
  const release = /\d+(\.\d+)*/.exec(given ?? '')?.[0];
  if (release === undefined) {
    if (request.clientVersion === undefined) return { version: versions[0] };
    throw new InputError(`"${given}" is not a version number, such as ${versions[0] ?? '1.2.3'}`);
  }
  const version = versions.find((known) => compareVersions(known, release) <= 0) ?? versions.at(-1);
  if (version === undefined) return { note: `No release of ${label} was measured, so ${release} is counted like any.` };
  if (compareVersions(version, release) === 0) return { version };
  return {
    version,
    note: `${label} ${release} is counted with the figures of ${version}, the nearest measured release.`,
  };
}
