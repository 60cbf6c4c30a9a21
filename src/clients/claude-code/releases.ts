import { memoByKey } from '../../base/memo';
import { asObject, mergeDeep, type JsonObject } from '../../base/values';
import { compareVersions } from '../../base/versions';
import { resolveModel } from '../../tokens/models';
import type { Baseline, BuiltInTable } from '../shared/builtIn';
import table from './builtIn.json';
import older from './releases.json';

/** The first release with each behaviour. Each is also a measured release. */
const SINCE = {
  agentsMd: '2.1.281',
  millionOnGateways: '2.1.288',
  longToolDescriptions: '2.1.296',
  toolSearchOnGateways: '2.1.304',
  compactsEarly: '2.1.339',
} as const;

/** The names that older releases are measured on. The others share the listings and variants of one with their tokenizer. */
export const HEADS = ['opus', 'claude-sonnet-4-5'] as const;
export const MEASURED = [...HEADS, 'sonnet', 'haiku', 'fable', 'claude-sonnet-5'] as const;

/** By each of `MEASURED`: the model that the name stood for, and its request. */
export type Release = Readonly<Record<(typeof MEASURED)[number], Baseline & { readonly model: string }>>;

const [LATEST = ''] = Object.keys(table);
export const VERSIONS = [LATEST, ...Object.keys(older)];

export function has(behaviour: keyof typeof SINCE, version = LATEST): boolean {
  return compareVersions(version, SINCE[behaviour]) >= 0;
}

/** `releases.json` holds only what differs from the next newer release. A tool that is gone has 0, and a line `[]`. */
export const releaseOf = memoByKey((version): Release => {
  const newer = VERSIONS[VERSIONS.indexOf(version) - 1];
  if (newer)
    return mergeDeep(asObject(releaseOf(newer)), asObject((older as JsonObject)[version])) as unknown as Release;
  const rows = MEASURED.map((name) => {
    const model = resolveModel(name).id;
    return [name, { ...(table as BuiltInTable)[LATEST]?.[model], model }];
  });
  return Object.fromEntries(rows) as Release;
});

/** The model that an alias such as `opus[1m]` stood for. */
export function modelOf(written: string, version = LATEST): string {
  const alias = MEASURED.find((name) => name === written.replace(/\[1m\]$/i, ''));
  return alias && version !== LATEST ? written.replace(alias, releaseOf(version)[alias].model) : written;
}

export function tableOf(version = LATEST): BuiltInTable {
  if (version === LATEST) return table;
  const release = releaseOf(version);
  const rows = Object.values(release).map(({ model, text, tools }) => {
    const { lines = {}, variants } = release[HEADS[resolveModel(model).tokenizer === 'claude-old' ? 1 : 0]];
    const listed = Object.entries(lines).filter(([, size]) => size?.length);
    return [model, { text, tools, variants, lines: Object.fromEntries(listed) }] as const;
  });
  return { [version]: Object.fromEntries(rows) };
}
