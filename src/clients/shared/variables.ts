import type { JsonObject } from '../../base/values';
import { variableOf, type Environment } from '../../files/environment';
import type { Location } from '../../formats/text';
import type { Launch, OAuthClient, ServerDefinition } from '../../mcp/definition';
import { oauthClientOf, type Connection } from './connections';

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

/** `${NAME}` and `${NAME:-default}`; with `bare`, `$NAME` too. */
export function shellVariables(
  env: Environment,
  unsetInEnv: VariableSyntax['unsetInEnv'],
  bare = false,
): VariableSyntax {
  return {
    pattern: bare
      ? /\$\{([^}$]{1,200}?)(?::-([^}]{0,2000}))?\}|\$(\w+)/g
      : /\$\{([^}$]{1,200}?)(?::-([^}]{0,2000}))?\}/g,
    valueOf: (name, fallback, bareName) => variableOf(env, name ?? bareName ?? '') ?? fallback,
    unsetInEnv,
    required: /^\$\{(?:user_config\.|\w*PLUGIN_(?:ROOT|DATA)\b)/,
  };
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
  const { connection, config = {}, ...identity } = origin;
  const [unresolved, unset, expandedValues] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const expand = (text: string, whenUnset = syntax?.unsetElsewhere ?? syntax?.unsetInEnv): string => {
    if (!syntax) return text;
    return text.replace(syntax.pattern, (written: string, ...rest: (string | undefined)[]) => {
      const value = syntax.valueOf(...rest.slice(0, -2));
      const fate = syntax.required?.test(written) ? 'unresolved' : whenUnset;
      if (value !== undefined) expandedValues.add(value);
      else (fate === 'unresolved' ? unresolved : unset).add(written);
      return value ?? (fate === 'empty' ? '' : written);
    });
  };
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
  const written = declared.transport === 'stdio' ? undefined : oauthClientOf(connection, config);
  return {
    ...identity,
    declared,
    launch,
    unresolved: [...unresolved],
    unset: [...unset],
    expandedValues: [...expandedValues],
    capabilities: connection?.capabilities,
    allowsNullInstructions: connection?.allowsNullInstructions,
    oauth: written && expandedClient(written, syntax),
  };
}

/** A client whose id has no value is none, so that dynamic registration is tried. */
function expandedClient(written: Omit<OAuthClient, 'variables'>, syntax?: VariableSyntax): OAuthClient | undefined {
  const variables = new Set<string>();
  const expand = (text = ''): string =>
    syntax
      ? text.replace(syntax.pattern, (variable: string, ...rest: (string | undefined)[]) => {
          const value = syntax.valueOf(...rest.slice(0, -2));
          if (value) variables.add(variable);
          return value ?? '';
        })
      : text;
  const client = {
    id: expand(written.id),
    secret: expand(written.secret) || undefined,
    scope: expand(written.scope),
    redirectUrl: expand(written.redirectUrl),
  };
  return client.id ? { ...client, variables: [...variables] } : undefined;
}
