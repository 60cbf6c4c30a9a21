import type { JsonObject } from '../base/values';
import type { Environment } from '../files/environment';
import type { Location } from '../formats/text';
import type { ToolDefinition } from '../formats/toolDefinitions';

export interface LocalLaunch {
  readonly transport: 'stdio';
  readonly command: string;
  readonly args: readonly string[];
  /** Only what the configuration sets. */
  readonly env: Readonly<Record<string, string>>;
  readonly cwd: string;
}

export interface RemoteLaunch {
  /** `http-or-sse` tries Streamable HTTP and falls back to SSE. */
  readonly transport: 'http' | 'sse' | 'http-or-sse';
  readonly url: string;
  readonly headers: Readonly<Record<string, string>>;
}

export type Launch = LocalLaunch | RemoteLaunch;

/** An OAuth client that was registered beforehand. */
export interface OAuthClient {
  readonly id: string;
  readonly secret?: string;
  readonly scope?: string;
  readonly redirectUrl: string;
  /** The variables that gave any of these, as written. */
  readonly variables: readonly string[];
}

/** How an editor's `mcp.json` says to ask for an `${input:…}`. */
export interface InputQuestion {
  readonly id: string;
  readonly description?: string;
  readonly default?: string;
  readonly isPassword: boolean;
  /** Empty where the value is typed. */
  readonly options: readonly { readonly label?: string; readonly value: string }[];
}

/** One server as a client would start it. It holds secrets, so it never goes into a report, a cache or a log. */
export interface ServerDefinition {
  readonly name: string;
  readonly source?: Location;
  /** As written, with variables unexpanded. */
  readonly declared: Launch;
  /** With variables expanded. */
  readonly launch: Launch;
  /** Variables that have no value, as written. While there are any, the server cannot be started. */
  readonly unresolved: readonly string[];
  /** The unresolved variables that the user can be asked for. */
  readonly questions?: readonly InputQuestion[];
  /** Variables without a value that do not keep the client from starting the server. */
  readonly unset?: readonly string[];
  /** The values that expansion put in. */
  readonly expandedValues: readonly string[];
  /** What the client passes on to a local server, beneath `launch.env`. */
  readonly inheritedEnv: Environment;
  /** What the client announces to the server. */
  readonly capabilities?: JsonObject;
  /** The client takes `"instructions": null` for none. The others refuse to connect. */
  readonly allowsNullInstructions?: boolean;
  readonly oauth?: OAuthClient;
}

export interface Catalog {
  readonly tools: readonly ToolDefinition[];
  readonly instructions?: string;
  /** How many of the tools came on the first page, where there were more pages. */
  readonly firstPageSize?: number;
  /** The server supports resources. */
  readonly hasResources: boolean;
  /** It supports them, but listed none. */
  readonly listsNoResource?: boolean;
  readonly prompts: readonly { readonly name: string; readonly description?: string }[];
  /** Oddities that did not stop the listing, such as a cursor that never advances. */
  readonly notes: readonly string[];
}

/** What is known of a server. Neither a catalog nor a failure means that it was never tried. */
export interface Measurement {
  readonly catalog?: Catalog;
  /** When the catalog was obtained, as an ISO date and time. */
  readonly date?: string;
  readonly origin?: 'server' | 'import' | 'snapshot';
  /** Why the latest attempt failed. An earlier catalog is kept. */
  readonly failure?: string;
}

export type MeasurementLookup = (server: ServerDefinition) => Measurement;

/** What OAuth needs from the editor: somewhere safe for tokens, and a browser. */
export interface SignIn {
  load(key: string): Promise<string | undefined>;
  save(key: string, value: string): Promise<void>;
  /** The address at which the user's browser reaches our loopback listener. */
  redirectUrl(listenerUrl: string): Promise<string>;
  /** False when the user declined. */
  open(url: string): Promise<boolean>;
  /** Asks whether the values of these variables may be used to sign in to this host. */
  mayUseVariables(variables: readonly string[], host: string): Promise<boolean>;
  /** A token of the editor's GitHub account, for this host. Throws when the user declines. */
  gitHubToken(host: string): Promise<string>;
}
