import type { Host } from '../files/host';
import type { FileTree } from '../files/tree';

/** Where a client starts. */
export interface Place {
  readonly tree: FileTree;
  readonly host: Host;
  /** The working folder. */
  readonly cwd: string;
  readonly gitRoot?: string;
  /** The git root, else the opened folder. Files below it are the project's. */
  readonly root: string;
  /** The one of the client's `profiles` that it is started with. */
  readonly profile?: string;
}

/** What only the editor knows. */
export interface EditorFacts {
  /** The editor's own name, such as `Cursor`. */
  readonly appName?: string;
  /** The ids of the extensions that the user installed, in lower case. */
  readonly extensions?: readonly string[];
  /** The folder of the default profile, which also holds the others. */
  readonly profileFolder?: string;
  /** The URI of the open workspace file, or else of the open folder. */
  readonly workspace?: string;
  /** The editor's chat models, once it has listed them. */
  readonly models?: readonly {
    readonly id: string;
    readonly family: string;
    readonly vendor: string;
    readonly maxInputTokens: number;
  }[];
  /** Tools that extensions registered. */
  readonly tools: readonly { readonly name: string; readonly description: string; readonly inputSchema?: object }[];
  /** Answers to `${input:…}` prompts in this folder, by server and then by id. */
  readonly inputs: Readonly<Record<string, Readonly<Record<string, string>>>>;
}
