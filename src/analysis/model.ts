import { InputError } from '../base/errors';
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
  const logged = request.clientVersion === undefined ? knownVersion(client, seen?.version) : undefined;
  const version = request.clientVersion ?? logged?.version ?? client.versions[0];
  if (version !== undefined && !client.versions.includes(version)) {
    throw new InputError(
      `no figures for ${client.label} ${version}; choose from ${client.versions.join(', ') || 'no versions'}`,
    );
  }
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
  const ownWindow = chosenWindow === undefined ? client.window?.(model, place, request.editor) : undefined;
  return {
    model,
    version,
    window: chosenWindow ?? ownWindow?.value ?? model.window,
    windowAssumed:
      chosenWindow === undefined &&
      (ownWindow?.assumed ?? ((!ownWindow && model.windowAssumed) || configured.assumed === true)),
    windowChosen: chosenWindow !== undefined,
    notes: [...(logged?.notes ?? []), ...unfollowedSettings(client, model, request)],
    prices: typeof (override?.input ?? override?.cacheRead) === 'number' ? 'override' : MODEL_DATA_DATE,
    variables: [configured.variable, ownWindow?.variable].filter((name) => name !== undefined),
  };
}

/** A model of no known maker may be served through a gateway, so any client can run it. */
function canRun({ modelMaker }: Client, model: string): boolean {
  const id = normaliseModelId(model);
  return !modelMaker || Object.entries(MODEL_NAMES).every(([maker, names]) => maker === modelMaker || !names.test(id));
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

/** The nearest known release that is not above the logged one, else the oldest. */
function knownVersion({ label, versions }: Client, logged = ''): { version: string; notes: string[] } | undefined {
  const release = /\d+(\.\d+)+/.exec(logged)?.[0];
  if (release === undefined) return undefined;
  const version = versions.find((known) => compareVersions(known, release) <= 0) ?? versions.at(-1);
  if (version === undefined) return undefined;
  const isNewer = version === versions[0] && compareVersions(release, version) > 0;
  const note = `${label} ${release} is newer than ${version}, whose figures are used.`;
  return { version, notes: isNewer ? [note] : [] };
}

function compareVersions(a: string, b: string): number {
  const others = b.split('.').map(Number);
  const differences = a.split('.').map((part, index) => Number(part) - (others[index] ?? Number(part)));
  return differences.find((difference) => difference !== 0) ?? 0;
}
