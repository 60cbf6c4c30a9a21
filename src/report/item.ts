import type { JsonObject, KeyPath } from '../base/values';
import type { TextFile } from '../files/tree';
import type { Edit } from '../formats/edits';
import type { StringSite } from '../formats/stringSite';
import type { Location, Span } from '../formats/text';
import type { SentTool } from '../tokens/counter';

/** The kinds of item, by the group that shows them. */
const KINDS = {
  "Agent's own": ['built-in', 'preamble', 'wrapper'],
  Instructions: ['instruction', 'rule', 'import', 'memory', 'output-style'],
  Skills: ['skill'],
  Commands: ['command'],
  Subagents: ['subagent'],
  Tools: ['server', 'tool'],
  'Hooks and plugins': ['hook', 'plugin'],
} as const;

export type Group = keyof typeof KINDS;
export type ItemKind = (typeof KINDS)[Group][number];
export const GROUPS = Object.keys(KINDS) as readonly Group[];
const GROUP_OF_KIND = new Map(GROUPS.flatMap((group) => KINDS[group].map((kind) => [kind, group])));

export type Load = 'always' | 'conditional' | 'on-demand' | 'never';
export type Scope = 'built-in' | 'user' | 'project';

/** One thing that a client may send. */
export interface Item {
  readonly id: string;
  readonly kind: ItemKind;
  readonly name: string;
  readonly scope: Scope;
  readonly load: Load;
  readonly reason?: string;
  /** What it costs on every turn; `null` when not measured. */
  readonly tokens: number | null;
  /** What it costs once loaded. */
  readonly loadedTokens?: number;
  /** For a subagent: its first request, which goes into a window of its own. */
  readonly startTokens?: number;
  /** `startTokens` as a share of that window. */
  readonly startShare?: number;
  /** False when part of that request is not measured. */
  readonly startComplete?: boolean;
  readonly source?: Location;
  /** The real path of its text, where the repository leads outside itself. */
  readonly outsideAt?: string;
  /** The user's own content that it puts into every turn. */
  readonly text?: string;
  /** For a tool, and for a server itself. */
  readonly server?: string;
  /** The plugin or extension that it comes from. */
  readonly plugin?: string;
  /** When a server's catalog was obtained. */
  readonly measuredAt?: string;
  /** Why the latest attempt to measure a server failed. */
  readonly failure?: string;
}

/** Something that a model chooses by its description. */
export interface Choice {
  /** How findings name it. */
  readonly subject: string;
  /** The server of a tool in source also answers to its file's name, which entries under `ignore` may hold. */
  readonly formerGroups?: readonly string[];
  readonly kind: 'tool' | 'skill' | 'subagent';
  readonly name: string;
  /** The name that the model sees. */
  readonly sentName: string;
  /** Its server or collection. */
  readonly group: string;
  readonly description: string;
  readonly inputSchema?: JsonObject;
  readonly outputSchema?: JsonObject;
  /** The parts of a tool in source that are only known in full at run time. No rule judges them. */
  readonly unread?: readonly ('description' | 'parameters')[];
  /** Where the user wrote the input schema out: under these keys of a JSON or YAML file, or as a literal in code. */
  readonly schemaSite?: { readonly file: TextFile } & ({ readonly keys: KeyPath } | Span);
  readonly source?: Location;
  /** Where the user wrote the description; absent for other people's text. */
  readonly site?: StringSite;
  /** A saved catalog can be edited, but is most likely a copy of other people's text. */
  readonly isForeign?: boolean;
  /** The client's own way to turn it off. */
  readonly offSwitch?: readonly Edit[];
}

/** What a subagent is sent before its task. */
export interface Start {
  readonly tokens: number;
  readonly share: number;
  readonly complete: boolean;
  readonly items: readonly ScannedItem[];
}

/** An item with what the later steps need, which reports leave out. */
export interface ScannedItem extends Omit<
  Item,
  'outsideAt' | 'loadedTokens' | 'startTokens' | 'startShare' | 'startComplete'
> {
  /** Counted when it is asked for. */
  readonly loadedTokens?: () => number;
  /** Takes another reading of the setup, when it is first asked for. */
  readonly start?: () => Start;
  /** The Markdown file that the item sends. */
  readonly file?: TextFile;
  /** The files that its text comes from, where a setting can take it from another than `source`. */
  readonly textFrom?: readonly string[];
  /** It pictures the working folder, so any new file may change it. */
  readonly isFolderTree?: boolean;
  readonly tool?: SentTool;
  /** What the client would send if the server gave this input schema. */
  readonly toolWith?: (inputSchema: JsonObject) => SentTool | undefined;
  readonly choice?: Choice;
  readonly offSwitch?: readonly Edit[];
}

export function plainItem(item: ScannedItem, withText: boolean): Item {
  const { id, kind, name, scope, load, reason, tokens, loadedTokens, source, server, measuredAt, failure } = item;
  const start = item.start?.();
  return {
    id,
    kind,
    name,
    scope,
    load,
    reason,
    tokens,
    loadedTokens: loadedTokens?.(),
    ...(start && { startTokens: start.tokens, startShare: start.share, startComplete: start.complete }),
    source,
    server,
    plugin: item.plugin,
    measuredAt,
    failure,
    ...(withText && { text: sentText(item) }),
  };
}

function sentText({ text, tool, load }: ScannedItem): string {
  if (!tool || load !== 'always') return text ?? '';
  return [tool.name, tool.description, JSON.stringify(tool.inputSchema)].filter(Boolean).join('\n');
}

export function groupOf(item: Pick<Item, 'kind' | 'plugin'>): Group {
  return GROUP_OF_KIND.get(item.plugin === undefined ? item.kind : 'plugin') as Group;
}

/** The agent's built-in prompt and tools, and what it writes around the user's items. */
export function isTheAgents(item: Pick<Item, 'kind' | 'plugin' | 'scope'>): boolean {
  return item.scope === 'built-in' || groupOf(item) === GROUPS[0];
}
