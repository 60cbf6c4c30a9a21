import type { Host } from '../files/host';
import type { Model } from '../tokens/models';
import type { LogFormat } from './logs';
import type { EditorFacts, Place } from './place';
import type { Scan } from './shared/scan';
import type { Connection } from './shared/variables';

export type { Lever, ScanContext } from './context';
export type { EditorFacts, Place } from './place';

/** A value from the client's own configuration, with the environment variable that gave it, if one did. */
export interface Configured<T> {
  readonly value: T;
  readonly variable?: string;
  /** A fallback, where neither the configuration nor the client's known behaviour gives the value. */
  readonly assumed?: boolean;
  /** Nobody chose it, so the client's log knows better. */
  readonly isDefault?: boolean;
}

/** When a rule is sent: for the files that match `paths`, or without those, when the model picks it by `trigger`. */
export interface RuleScope {
  readonly paths?: readonly string[];
  readonly trigger?: string;
}

/** How the rules of one folder are scoped. */
export interface RuleSyntax {
  readonly folder: string;
  readonly ending: string;
  /** The model can pick a rule by its description alone. */
  readonly picksByDescription?: boolean;
  /** The front matter's entries as they are written. An empty one is removed. */
  readonly entriesOf: (scope: RuleScope) => Record<string, string>;
}

/** Paths are absolute, or relative to a project folder. */
export interface ServerFiles {
  /** An administrator's files that are never read for servers, and the one that is. */
  readonly managed?: { readonly unread: readonly string[]; readonly right: string };
  /** Where a user declares servers for every project, under the key of `serverList`. */
  readonly user: string;
  /** Other files in which it reads that key. */
  readonly alsoRead?: readonly string[];
  /** Files that people mistake for those. None of them is another agent's. */
  readonly unread: readonly string[];
}

export interface Client {
  readonly id: string;
  readonly label: string;
  readonly evidence: 'observed' | 'documentation';
  /** Measured releases, newest first. Each stands for those after it, up to the next. */
  readonly versions: readonly string[];
  /** Paths, relative to a project folder, that show that the project uses this client. */
  readonly projectMarkers: readonly string[];
  /** The files in a folder of `projectMarkers` that it writes itself, and that hold no text for it. */
  readonly leavesBehind?: RegExp;
  /** Paths that it reads, but that do not show that the project uses it. */
  readonly alsoReads?: readonly string[];
  /** It stands for the readers of the files that several clients share, where the project shows no sign of one. */
  readonly speaksForSharedFiles?: boolean;
  /** Matches the paths, with forward slashes, of the kinds of file that people write for it, wherever they lie. */
  readonly ownFiles?: RegExp;
  /** The environment variables that move its files out of the home folder. */
  readonly homeVariables?: readonly string[];
  readonly connection?: Connection;
  /** The editor that it is part of, and the ids, in lower case, of the extensions that bring it to one. */
  readonly editorMarkers?: { readonly appName?: string; readonly extensions?: readonly string[] };
  /** It runs the editor's chat models, so their limits are worth asking for. */
  readonly usesEditorModels?: boolean;
  /** Set if it runs the models of one maker only. */
  readonly modelMaker?: ModelMaker;
  /** Where a project declares a server, for weighing one. `entry` is a valid one, if `{command}` is not. */
  readonly serverList?: { readonly file: string; readonly key: string; readonly entry?: object };
  /** Where else people write servers for it, so that those that it never reads can be named. */
  serverFiles?(host: Host): ServerFiles;
  /** The instruction file to create in a project that has none. */
  readonly instructionFile?: string;
  /** Where a new skill goes, relative to the project; absent when the client has no skills. */
  readonly skillsFolder?: string;
  /** What it runs or fills in where it stands in a skill. */
  readonly skillMacros?: RegExp;
  /** Its `instructionFile` can import another file as `@path`. */
  readonly hasImports?: boolean;
  readonly ruleSyntax?: RuleSyntax;
  /** Its program, and the flag before the first prompt of an interactive start. Absent when it has no command line. */
  readonly terminal?: { readonly program: string; readonly promptFlag?: string };
  readonly logs?: LogFormat;
  /** What its built-in tools already do. */
  readonly abilities: readonly Ability[];
  /** Its built-in tools whose names could be taken for a server's, with spaces between them. */
  readonly toolNames?: string;
  /** It sends a tool's server apart from its name. A sent name is then the two, with a dot between them. */
  readonly hasNamespaces?: boolean;
  /** Absolute paths that show that this user runs it. */
  homeMarkers(host: Host): readonly string[];
  /** The release that this user has, from what is on disk. `versionOnDisk` finds it. */
  installedVersion?(place: Place, mayReadLogs: boolean): string | undefined;
  /** The names of the sets of settings that the user can start it with. */
  profiles?(place: Place): readonly string[];
  model(place: Place, version?: string): Configured<string>;
  /** The window that the client divides by, where that is not simply the model's. */
  window?(model: Model, place: Place, editor?: EditorFacts, version?: string): Configured<number> | undefined;
  scan(scan: Scan): void;
}

export type ModelMaker = 'anthropic' | 'google' | 'openai';

export type Ability = 'read files' | 'write files' | 'search files' | 'run commands' | 'fetch pages';

export const CODING_ABILITIES: readonly Ability[] = [
  'read files',
  'write files',
  'search files',
  'run commands',
  'fetch pages',
];
