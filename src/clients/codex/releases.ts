import { compareVersions } from '../../base/versions';
import type { BuiltInTable, Cost } from '../shared/builtIn';
import measured from './releases.json';

type Differences = Readonly<Record<string, number>>;

interface Row {
  /** The model's window, and the most that `model_context_window` can ask for. */
  readonly windows: readonly number[];
  /** The request in an empty folder. The prompt and the skill listing are parts of it. */
  readonly tokens: number;
  readonly prompt: number;
  readonly listing: number;
  readonly variants: Differences;
}

/** Measured by `npm run conformance`, for each release in which something changed. */
export interface Release {
  /** The entries of Codex's own skills: tokens and characters. */
  readonly skills: Readonly<Record<string, readonly number[]>>;
  /** What a setting changes on any model. */
  readonly settings: Differences;
  /** Its catalog, with the default first, and `other` for any model outside it. */
  readonly models: Readonly<Record<string, Row>>;
}

const RELEASES: Readonly<Record<string, Release>> = measured;
export const VERSIONS = Object.keys(RELEASES);
const [LATEST = ''] = VERSIONS;
export const SPAWN_TOOL = 'spawn_agent';

/** The first release with each behaviour. */
const SINCE = {
  skillRootTable: '0.151.0',
  descriptionSwitch: '0.166.0',
  serverSummaries: '0.167.2',
  omitsDescriptions: '0.177.3',
};

export function has(behaviour: keyof typeof SINCE, version = LATEST): boolean {
  return compareVersions(version, SINCE[behaviour]) >= 0;
}

export function defaultModel(version = LATEST): string {
  return Object.keys(RELEASES[version]?.models ?? {})[0] ?? '';
}

/** What Codex's bundled catalog says of a model. */
export interface Traits {
  readonly row: string;
  /** Only then are MCP tools deferred. */
  readonly isInCatalog: boolean;
  readonly window: number;
  readonly largestWindow: number;
}

/** Codex finds a model by the longest start of its id. */
export function traitsOf(modelId: string, version = LATEST): Traits {
  const models = RELEASES[version]?.models ?? {};
  const [row = 'other'] = Object.keys(models)
    .filter((id) => modelId.startsWith(id))
    .sort((a, b) => b.length - a.length);
  const [window = 0, largestWindow = window] = models[row]?.windows ?? [];
  return { row, isInCatalog: row !== 'other', window, largestWindow };
}

/** What was measured only on the latest release holds for the others too. */
export function tableOf({ row }: Traits, version = LATEST): BuiltInTable {
  const [release, latest] = [RELEASES[version], RELEASES[LATEST]];
  if (!release?.models[row]) return {};
  const { tokens, prompt, listing, variants } = release.models[row];
  const changes = { ...latest?.settings, ...latest?.models[row]?.variants, ...release.settings, ...variants };
  const costs = Object.entries(changes).map(([name, text]): [string, Cost] => [name, { text, tools: {} }]);
  // A model that lists no roles defers its tools for subagents.
  const { noAgents = 0 } = variants;
  const spawning = variants['role:sample'] ? -noAgents : 0;
  const baseline = {
    text: tokens - spawning,
    tools: { [SPAWN_TOOL]: spawning },
    lines: { prompt: [prompt], listing: [listing], ...release.skills },
    variants: {
      ...Object.fromEntries(costs),
      noAgents: { text: noAgents + spawning, tools: { [SPAWN_TOOL]: -spawning } },
    },
  };
  return { [version]: { [row]: baseline } };
}
