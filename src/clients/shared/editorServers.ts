import { basename, resolve, sep } from 'node:path';
import { parseEnv } from 'node:util';
import { asArray, asObject, asString, asStringMap, valueAt } from '../../base/values';
import { variableOf } from '../../files/environment';
import { readIfPossible } from '../../files/tree';
import type { InputQuestion, ServerDefinition } from '../../mcp/definition';
import type { Scan } from './scan';
import { addInactiveServer, addInvalidServer, launchOf, reportIgnoredSwitch, type ServerEntry } from './servers';
import { defineServer, expandVariables, type Connection, type VariableSyntax } from './variables';

/** What differs between VS Code and its forks. */
interface Editor extends Pick<VariableSyntax, 'unsetInEnv'> {
  readonly connection: Connection;
}
function editorVariables({ context: { host, cwd, editor } }: Scan, server: string): Omit<VariableSyntax, 'unsetInEnv'> {
  const fixed = {
    workspaceFolder: cwd,
    workspaceRoot: cwd,
    workspaceFolderBasename: basename(cwd),
    userHome: host.home,
    pathSeparator: sep,
    '/': sep,
  };
  return {
    pattern:
      /\$\{(?:(env|input|config|command|workspaceFolder):([^}]{1,1000})|(workspace\w+|userHome|pathSeparator|\/))\}/g,
    valueOf(kind, name = '', plain = ''): string | undefined {
      if (kind === 'env') return variableOf(host.env, name);
      return asString(kind === 'input' ? valueAt(editor?.inputs, [server, name]) : valueAt(fixed, [plain]));
    },
    required: /^\$\{(?!env:)/,
  };
}

function questionOf({ document, keys }: ServerEntry, id: string): InputQuestion {
  const declarations = asArray(valueAt(document.value, [...keys.slice(0, -2), 'inputs'])).map(asObject);
  const declared = declarations.find((input) => input.id === id) ?? {};
  const options = asArray(declared.type === 'pickString' ? declared.options : []).flatMap((option) => {
    const value = asString(option) ?? asString(asObject(option).value);
    return value === undefined ? [] : { label: asString(asObject(option).label), value };
  });
  return {
    id,
    description: asString(declared.description),
    default: asString(declared.default),
    // A value that is not declared, or that a command would supply, may be a secret.
    isPassword: declared.type !== 'promptString' || Boolean(declared.password),
    options,
  };
}

/** Defines the servers of an editor's `mcp.json` files, given in order of precedence. */
export function defineEditorServers(
  scan: Scan,
  entries: readonly ServerEntry[],
  { connection, unsetInEnv }: Editor,
): ServerDefinition[] {
  const { cwd, host, tree } = scan.context;
  return entries.flatMap((entry) => {
    const { name, config, source } = entry;
    const winner = entries.find((other) => other.name === name) ?? entry;
    const folder = asString(config.cwd) ?? cwd;
    const written = launchOf(config, folder.startsWith('${') ? folder : resolve(cwd, folder));
    if (winner !== entry)
      addInactiveServer(scan, entry, `Shadowed by the server of the same name in ${scan.nameOf(winner.source.path)}.`);
    else if (!written) addInvalidServer(scan, entry, 'it needs a "command" or a "url"');
    if (winner !== entry || !written) return [];
    // Only VS Code, whose key is `servers`, is known to ignore these.
    if (entry.keys.at(-2) === 'servers') reportIgnoredSwitch(scan, entry, ['disabled', 'enabled']);
    const syntax = { ...editorVariables(scan, name), unsetInEnv };
    const defined = defineServer({ name, source, connection, config, inheritedEnv: host.env }, written, syntax);
    const ids = defined.unresolved.flatMap((variable) => /^\$\{input:(.*)\}$/.exec(variable)?.[1] ?? []);
    const server = { ...defined, questions: ids.map((id) => questionOf(entry, id)) };
    const envFile = asString(config.envFile);
    if (envFile === undefined || server.launch.transport !== 'stdio') return server;
    const file = readIfPossible(tree, resolve(cwd, expandVariables(envFile, syntax)));
    const env = asStringMap(parseEnv(file?.text ?? ''));
    return {
      ...server,
      launch: { ...server.launch, env: { ...env, ...server.launch.env } },
      unresolved: [...server.unresolved, ...(file ? [] : [`envFile ${envFile}`])],
      expandedValues: [...server.expandedValues, ...Object.values(env)],
    };
  });
}
