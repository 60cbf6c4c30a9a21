import { basename, resolve, sep } from 'node:path';
import { parseEnv } from 'node:util';
import { asString, asStringMap, valueAt } from '../../base/values';
import { variableOf } from '../../files/environment';
import { readIfPossible } from '../../files/tree';
import type { ServerDefinition } from '../../mcp/definition';
import type { Scan } from './scan';
import { addInactiveServer, addInvalidServer, launchOf, reportIgnoredSwitch, type ServerEntry } from './servers';
import { defineServer, type VariableSyntax } from './variables';

/** The variables of VS Code and its forks. */
function editorVariables({ context: { host, cwd, editor } }: Scan, client: string, server: string): VariableSyntax {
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
    valueOf: (kind, name = '', plain = '') =>
      kind === 'env'
        ? variableOf(host.env, name)
        : kind === 'input'
          ? asString(valueAt(editor?.inputs, [server, name]))
          : asString(valueAt(fixed, [plain])),
    // What Cursor does is not documented.
    unsetInEnv: client === 'cursor' ? 'unresolved' : 'empty',
    required: /^\$\{(?!env:)/,
  };
}

/** Defines the servers of an editor's `mcp.json` files, given in order of precedence. */
export function defineEditorServers(
  scan: Scan,
  entries: readonly ServerEntry[],
  client = 'vscode-chat',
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
    // Cursor's handling of such a key is not documented either way.
    if (entry.keys[0] === 'servers') reportIgnoredSwitch(scan, entry, ['disabled', 'enabled']);
    const syntax = editorVariables(scan, client, name);
    const server = defineServer({ name, source, client, config, inheritedEnv: host.env }, written, syntax);
    const envFile = asString(config.envFile)?.replace(
      syntax.pattern,
      (all, ...groups: string[]) => syntax.valueOf(...groups.slice(0, 3)) ?? all,
    );
    if (envFile === undefined || server.launch.transport !== 'stdio') return server;
    const file = readIfPossible(tree, resolve(cwd, envFile));
    const env = asStringMap(parseEnv(file?.text ?? ''));
    return {
      ...server,
      launch: { ...server.launch, env: { ...env, ...server.launch.env } },
      unresolved: [...server.unresolved, ...(file ? [] : [`envFile ${asString(config.envFile) ?? ''}`])],
      expandedValues: [...server.expandedValues, ...Object.values(env)],
    };
  });
}
