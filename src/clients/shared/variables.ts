import { asObject, asString, asStrings, type JsonObject } from '../../base/values';
import { variableOf, type Environment } from '../../files/environment';
import type { Location } from '../../formats/text';
import type { Launch, OAuthClient, ServerDefinition } from '../../mcp/definition';

/** An unset variable stays as written, becomes empty, or keeps the server from starting. */
type WhenUnset = 'literal' | 'empty' | 'unresolved';

/** One client's way to write variables. */
export interface VariableSyntax {
  /** Global; its groups go to `valueOf`. */
  readonly pattern: RegExp;
  valueOf(...groups: (string | undefined)[]): string | undefined;
  /** What the client does with an unset variable in `env` or a header. */
  readonly unsetInEnv: WhenUnset;
  /** What it does in a command or an address, where that differs. */
  readonly unsetElsewhere?: WhenUnset;
  /** Matches what the client fills in itself or cannot do without, so that no server starts without it. */
  readonly required?: RegExp;
}

const BRACED = /\$\{([^}$]{1,200}?)(?::-([^}]{0,2000}))?\}/g;

/** `${NAME}` and `${NAME:-default}`; with `bare`, `$NAME` too. What is unset stays as it is written. */
export function shellVariables(env: Environment, bare = false): VariableSyntax {
  return {
    pattern: bare ? new RegExp(`${BRACED.source}|\\$(\\w+)`, 'g') : BRACED,
    valueOf: (name, fallback, bareName) => variableOf(env, name ?? bareName ?? '') ?? fallback,
    unsetInEnv: 'literal',
    required: /^\$\{(?:user_config\.|\w*PLUGIN_(?:ROOT|DATA)\b)/,
  };
}

/** `choose` gives what takes the place of each variable. By default an unset one stays as it is written. */
export function expandVariables(
  text: string,
  syntax: VariableSyntax | undefined,
  choose = (value: string | undefined, written: string): string => value ?? written,
): string {
  if (!syntax) return text;
  return text.replace(syntax.pattern, (written: string, ...rest: (string | undefined)[]) =>
    choose(syntax.valueOf(...rest.slice(0, -2)), written),
  );
}

interface ServerOrigin {
  readonly name: string;
  readonly source?: Location;
  readonly inheritedEnv: Environment;
  readonly connection?: Connection;
  /** The server's entry. */
  readonly config?: JsonObject;
}

/** Expands a launch as the client would. Without a syntax, everything is literal. */
export function defineServer(origin: ServerOrigin, declared: Launch, syntax?: VariableSyntax): ServerDefinition {
  const { name, source, inheritedEnv, connection } = origin;
  const [unresolved, unset, expandedValues] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const expand = (text: string, whenUnset = syntax?.unsetElsewhere ?? syntax?.unsetInEnv): string =>
    expandVariables(text, syntax, (value, written) => {
      const fate = syntax?.required?.test(written) ? 'unresolved' : whenUnset;
      if (value !== undefined) expandedValues.add(value);
      else (fate === 'unresolved' ? unresolved : unset).add(written);
      return value ?? (fate === 'empty' ? '' : written);
    });
  const expandAll = (values: Readonly<Record<string, string>>): Record<string, string> =>
    Object.fromEntries(Object.entries(values).map(([name, value]) => [name, expand(value, syntax?.unsetInEnv)]));
  const launch: Launch =
    declared.transport === 'stdio'
      ? {
          ...declared,
          command: expand(declared.command),
          args: declared.args.map((arg) => expand(arg)),
          env: expandAll(declared.env),
          cwd: expand(declared.cwd),
        }
      : { ...declared, url: expand(declared.url), headers: expandAll(declared.headers) };
  return {
    name,
    source,
    inheritedEnv,
    declared,
    launch,
    unresolved: [...unresolved],
    unset: [...unset],
    expandedValues: [...expandedValues],
    capabilities: connection?.capabilities,
    allowsNullInstructions: connection?.allowsNullInstructions,
    oauth: declared.transport === 'stdio' ? undefined : oauthClientOf(origin, syntax),
  };
}

/** How one client connects to an MCP server. */
export interface Connection {
  /** What it announces in `initialize`. A server may offer other tools for each. `conformance --usage` checks them. */
  readonly capabilities: JsonObject;
  /** Where sign-in returns to, which a configured OAuth client is registered with. Without a port, any will do. */
  readonly redirectUrl?: string;
  /** Clients on the TypeScript SDK do not, and refuse such a server. */
  readonly allowsNullInstructions?: boolean;
}

/** The OAuth client that an entry names, in any agent's spelling. Without an id, dynamic registration is tried. */
function oauthClientOf({ connection, config = {} }: ServerOrigin, syntax?: VariableSyntax): OAuthClient | undefined {
  const oauth = asObject(config.oauth ?? config.auth);
  const variables = new Set<string>();
  const expand = (text: unknown): string =>
    expandVariables(asString(text) ?? '', syntax, (value, written) => {
      if (value) variables.add(written);
      return value ?? '';
    });
  const id = expand(oauth.clientId ?? oauth.client_id ?? oauth.CLIENT_ID ?? config.oauthClientId);
  if (!id) return undefined;
  const port = Number(oauth.callbackPort ?? oauth.callback_port ?? oauth.redirectPort ?? config.oauthRedirectPort);
  const usual = new URL(connection?.redirectUrl ?? 'http://127.0.0.1/callback');
  if (port) usual.port = String(port);
  return {
    id,
    secret: expand(oauth.clientSecret ?? oauth.client_secret ?? oauth.CLIENT_SECRET) || undefined,
    scope: expand(asStrings(oauth.scopes ?? oauth.scope ?? config.scopes).join(' ')),
    redirectUrl: expand(asString(oauth.redirectUri ?? oauth.callback_url) ?? usual.href),
    variables: [...variables],
  };
}
