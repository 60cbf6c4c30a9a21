import { resolve } from 'node:path';
import { asArray, asObject, asString, asStringMap, asStrings } from '../../base/values';
import { variableOf, type Environment } from '../../files/environment';
import type { Host } from '../../files/host';
import type { ServerDefinition } from '../../mcp/definition';
import type { Place } from '../client';
import type { ServerEntry } from '../shared/servers';
import { defineServer, type Connection, type VariableSyntax } from '../shared/variables';

export const connection: Connection = {
  allowsNullInstructions: true,
  capabilities: {
    elicitation: { form: {}, url: {} },
    experimental: { 'codex/auth-change': {} },
    extensions: { 'codex/connection-lease': {} },
  },
};
const PASSED_ON = /^(HOME|LOGNAME|PATH|SHELL|USER|__CF_USER_TEXT_ENCODING|LANG|LC_ALL|TERM|TMPDIR|TZ)$/;
const PASSED_ON_WINDOWS =
  /^(PATH|PATHEXT|COMSPEC|SYSTEM(ROOT|DRIVE)|USER(NAME|DOMAIN|PROFILE)|HOME(DRIVE|PATH)|PROGRAM(FILES.*|W6432|DATA)|(LOCAL)?APPDATA|TE?MP|POWERSHELL|PWSH)$/i;

/** Codex expands no variables in values: a server gets a few common ones, and those that its entry names. */
export function definitionOf(
  { name, source, config }: ServerEntry,
  { host, cwd }: Place,
): ServerDefinition | undefined {
  const [command, url] = [asString(config.command), asString(config.url)];
  const named = asArray(config.env_vars).map((entry) => asString(entry) ?? asObject(entry).name);
  const origin = { name, source, connection, config, inheritedEnv: inheritedEnv(host, named) };
  if (command && !url) {
    const [args, env] = [asStrings(config.args), asStringMap(config.env)];
    const folder = resolve(cwd, asString(config.cwd) ?? '.');
    return defineServer(origin, { transport: 'stdio', command, args, env, cwd: folder });
  }
  if (command || !url) return undefined;
  const token = asString(config.bearer_token_env_var);
  const fromVariables = Object.entries(asStringMap(config.env_http_headers))
    .filter(([, variable]) => variableOf(host.env, variable))
    .map(([header, variable]) => [header, `\${${variable}}`] as const);
  const headers = {
    ...asStringMap(config.http_headers),
    ...Object.fromEntries(fromVariables),
    ...(token && { Authorization: `Bearer \${${token}}` }),
  };
  const wanted = [token, ...Object.values(asStringMap(config.env_http_headers))];
  const syntax: VariableSyntax = {
    pattern: /\$\{([^}]{1,1000})\}/g,
    valueOf: (variable = '') => (wanted.includes(variable) ? variableOf(host.env, variable) : `\${${variable}}`),
    unsetInEnv: 'unresolved',
  };
  return defineServer(origin, { transport: 'http', url, headers }, syntax);
}

function inheritedEnv({ env, platform }: Host, named: readonly unknown[]): Environment {
  const common = platform === 'win32' ? PASSED_ON_WINDOWS : PASSED_ON;
  const ofEntry = asStrings(named).map((name) => [name, variableOf(env, name, platform)] as const);
  return Object.fromEntries([
    ...Object.entries(env).filter(([name]) => common.test(name)),
    ...ofEntry.filter(([, value]) => value !== undefined),
  ]);
}
