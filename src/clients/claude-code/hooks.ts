import { join, resolve } from 'node:path';
import { groupBy, sum, uniqueBy } from '../../base/collections';
import { asArray, asObject, asString, asStrings, valueAt, type JsonObject } from '../../base/values';
import { locateKey } from '../../formats/document';
import { locate, type Location } from '../../formats/text';
import type { Load } from '../../report/item';
import type { Size } from '../../tokens/counter';
import type { HookRun } from '../logs';
import type { Declaration } from '../shared/bundles';
import type { NewItem, Scan } from '../shared/scan';
import { claudeFrontMatter } from './frontMatter';
import { handlerId } from './logs';
import { declared } from './manifest';
import type { Plugin } from './plugins';
import type { Settings } from './settings';

/** One file's hooks for one event. */
interface Hook {
  readonly event: string;
  readonly groups: readonly JsonObject[];
  readonly source: Location;
  readonly savedAt?: number;
  readonly plugin?: string;
  /** The skill or subagent that must be in use for it to run. */
  readonly owner?: { readonly name: string; readonly isSubagent: boolean };
}

/** The label before a hook's text, which older models get inside a pair of tags. */
const WRAPPER: Size = [14, 19, 16];

/** The events whose hooks can add context, and when. */
const OCCASIONS: Readonly<Record<string, string | undefined>> = {
  SessionStart: 'when a conversation is resumed, cleared or compacted',
  Setup: 'in a run that sets up the project',
  UserPromptSubmit: 'with each prompt',
  UserPromptExpansion: 'when a command is expanded',
  PreToolUse: 'before a tool call',
  PostToolUse: 'after a tool call',
  PostToolUseFailure: 'after a failed tool call',
  PostToolBatch: 'after a batch of tool calls',
  Stop: 'when the model has answered',
  SubagentStart: 'when a subagent starts',
  SubagentStop: 'when a subagent has answered',
};

/** Only running a hook tells what it adds, so it has a figure only where the client's log shows a run. */
export function scanHooks(scan: Scan, settings: Settings, plugins: readonly Plugin[]): void {
  const { policy } = settings;
  if (policy.disableAllHooks === true) return;
  // Nobody else can turn off the administrator's hooks, or those of the plugins that the administrator enables.
  const isManagedOnly = policy.allowManagedHooksOnly === true || settings.value('disableAllHooks') === true;
  const documents = isManagedOnly || settings.locks('hooks') ? settings.managed : settings.documents;
  const all = [
    ...documents.flatMap((document) => hooksAt({ document, keys: ['hooks'] })),
    ...plugins
      .filter(({ id }) => !isManagedOnly || valueAt(policy, ['enabledPlugins', id]) === true)
      .flatMap((plugin) => pluginHooks(scan, plugin)),
    ...(isManagedOnly ? [] : frontMatterHooks(scan, settings)),
  ];
  const hooks = [...groupBy(all, ({ event, source, plugin }) => JSON.stringify([event, source.path, plugin])).values()]
    .map((same) => ({ ...same[0], groups: same.flatMap(({ groups }) => groups) }))
    .filter((hook) => Object.hasOwn(OCCASIONS, hook.event) && handlersOf(hook).length > 0);
  const runs = groupBy(scan.context.loggedHooks?.runs ?? [], (run) => causeOf(run, hooks, scan.context.loggedHooks));
  for (const hook of hooks) {
    const { event, source, plugin } = hook;
    const name = `${event} in ${scan.nameOf(source.path)}`;
    scan.add({ kind: 'hook', name, source, plugin, ...costOf(scan, hook, runs.get(hook) ?? []) });
  }
}

function hooksIn(events: unknown, about: (event: string) => Omit<Hook, 'event' | 'groups'>): Hook[] {
  return Object.entries(asObject(events)).map(([event, groups]) => ({
    event,
    groups: asArray(groups).map(asObject),
    ...about(event),
  }));
}

function hooksAt({ document, keys }: Declaration): Hook[] {
  return hooksIn(valueAt(document.value, keys), (event) => ({
    source: locateKey(document, [...keys, event]),
    savedAt: document.file.savedAt,
  }));
}

/** The manifest adds to the usual file. The marketplace's entry replaces both, event by event, and cannot name a file. */
function pluginHooks(scan: Scan, { name, folder, manifest, entry }: Plugin): Hook[] {
  const listed = declared(manifest, 'hooks');
  const paths = [join('hooks', 'hooks.json'), ...listed.flatMap(({ value }) => asString(value) ?? [])];
  const files = uniqueBy(paths, (path) => resolve(folder, path)).flatMap(
    (path) => scan.readJson(resolve(folder, path), 'json', 'which then runs none of its hooks') ?? [],
  );
  const own = [...files.map((document) => ({ document, keys: ['hooks'] })), ...listed].flatMap(hooksAt);
  const ofEntry = declared(entry, 'hooks').flatMap(hooksAt);
  const kept = own.filter(({ event }) => !ofEntry.some((hook) => hook.event === event));
  return [...kept, ...ofEntry].map((hook) => ({ ...hook, plugin: name }));
}

/** The hooks of a plugin's subagent are ignored. */
function frontMatterHooks(scan: Scan, settings: Settings): Hook[] {
  return scan.items.flatMap(({ kind, name, load, source, plugin }) => {
    const hasHooks = kind === 'skill' || kind === 'command' || (kind === 'subagent' && !plugin);
    const file = hasHooks && load !== 'never' && source ? scan.read(source.path) : undefined;
    if (!file) return [];
    const isMain = kind === 'subagent' && settings.value('agent') === name;
    const owner = isMain ? undefined : { name, isSubagent: kind === 'subagent' };
    const about = { source: locate(file), savedAt: file.savedAt, plugin, owner };
    return hooksIn(claudeFrontMatter(file).fields?.hooks, () => about);
  });
}

function handlersOf({ groups }: Hook): JsonObject[] {
  return groups.flatMap(({ hooks }) => asArray(hooks).map(asObject));
}

function loadOf({ event, groups, owner }: Hook): Load {
  if (owner?.isSubagent || event.startsWith('Subagent')) return 'on-demand';
  const runsAtStart =
    event === 'SessionStart' && groups.some(({ matcher }) => /^$|\*|startup/.test(asString(matcher) ?? ''));
  return !owner && (runsAtStart || event === 'UserPromptSubmit') ? 'always' : 'conditional';
}

/** The log names a handler by its status message or its command. A run without a name goes to the first that can have made it. */
function causeOf(run: HookRun, hooks: readonly Hook[], log: Scan['context']['loggedHooks']): Hook | undefined {
  const isNamed = (hook: Hook, id?: string): boolean =>
    handlersOf(hook).some(({ statusMessage, command, args, url }) =>
      asStrings([statusMessage, url, asStrings([command, ...asStrings(args)]).join(' ')]).some(
        (label) => handlerId(label) === id,
      ),
    );
  const possible = hooks.filter((hook) => hook.event === run.event && (!run.isAtStart || loadOf(hook) === 'always'));
  if (run.handler) return possible.find((hook) => isNamed(hook, run.handler));
  return possible.find((hook) => !log?.runs.some(({ handler }) => isNamed(hook, handler))) ?? possible[0];
}

function costOf(scan: Scan, hook: Hook, runs: readonly HookRun[]): Omit<NewItem, 'kind' | 'name'> {
  const { event, owner, savedAt = Infinity } = hook;
  const load = loadOf(hook);
  const occasion = load === 'always' && event === 'SessionStart' ? 'at the start' : OCCASIONS[event];
  const when = `${occasion}${owner ? `, once ${owner.name} is in use` : ''}`;
  if (load === 'on-demand') return { load, tokens: 0, reason: `It can add text to a subagent's own window ${when}.` };
  if (runs.length === 0 && savedAt >= (scan.context.loggedHooks?.startedAt ?? 0))
    return { load, tokens: null, reason: `Not measured: it can add text ${when}, and only running it would tell.` };
  const tokensOf = (isAtStart: boolean): number =>
    sum(runs.filter((run) => run.isAtStart === isAtStart).map(({ tokens }) => tokens + scan.size(WRAPPER)));
  const [tokens, later] = [tokensOf(true), tokensOf(false)];
  const shared = runs.some(({ handler }) => !handler) ? ` The log does not say which ${event} hook added it.` : '';
  const what = runs.length > 0 ? `what it added ${when}` : 'it added nothing';
  const reason = `From the log of the latest conversation: ${what}.${shared}`;
  return { load, tokens, loadedTokens: later > 0 ? (): number => later : undefined, reason };
}
