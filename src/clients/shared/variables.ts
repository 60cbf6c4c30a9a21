import { variableOf, type Environment } from '../../files/environment';
import type { Location } from '../../formats/text';
import type { Launch, ServerDefinition } from '../../mcp/definition';

/** One client's way to write variables. */
export interface VariableSyntax {
  /** Global; its groups go to `valueOf`. */
  readonly pattern: RegExp;
  valueOf(...groups: (string | undefined)[]): string | undefined;
  /** What the client does with an unset variable in `env` or a header. Elsewhere one always stops the measuring. */
  readonly unsetInEnv: 'literal' | 'empty' | 'unresolved';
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
  };
}

interface ServerOrigin {
  readonly name: string;
  readonly source?: Location;
  readonly inheritedEnv: Environment;
}

/** Expands a launch as the client would. Without a syntax, everything is literal. */
export function defineServer(origin: ServerOrigin, declared: Launch, syntax?: VariableSyntax): ServerDefinition {
  const unresolved = new Set<string>();
  const expandedValues = new Set<string>();
  const expand = (text: string, whenUnset: VariableSyntax['unsetInEnv'] = 'unresolved'): string => {
    if (!syntax) return text;
    return text.replace(syntax.pattern, (written: string, ...rest: (string | undefined)[]) => {
      const value = syntax.valueOf(...rest.slice(0, -2));
      if (value !== undefined) expandedValues.add(value);
      else if (whenUnset === 'unresolved') unresolved.add(written);
      return value ?? (whenUnset === 'empty' ? '' : written);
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
  return { ...origin, declared, launch, unresolved: [...unresolved], expandedValues: [...expandedValues] };
}
