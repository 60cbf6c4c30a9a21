import { asStrings, isObject, valueAt } from '../../base/values';
import { locateKey } from '../../formats/document';
import { isYes } from '../shared/listed';
import type { Scan } from '../shared/scan';
import { addInactiveServer } from '../shared/servers';
import { hasManagedServers, ONLY_MANAGED } from './serverConfig';
import type { Settings } from './settings';

const KNOWN = 'claudeAiMcpEverConnected';
const ACCOUNT = 'oauthAccount';
const OTHER_PROVIDERS = ['CLAUDE_CODE_USE_BEDROCK', 'CLAUDE_CODE_USE_VERTEX', 'CLAUDE_CODE_USE_FOUNDRY'];

/** An account's connectors are listed by claude.ai. The state holds only the names of those that have connected. */
export function scanConnectors(scan: Scan, settings: Settings): void {
  const { state } = settings;
  const known = asStrings(valueAt(state?.value, [KNOWN]));
  if (!state || (known.length === 0 && !isObject(valueAt(state.value, [ACCOUNT])))) return;
  const source = locateKey(state, [known.length > 0 ? KNOWN : ACCOUNT]);
  const allOff = whyOff(scan, settings);
  const disabled = asStrings(settings.projectState('disabledMcpServers'));
  const reason = 'Not measured: the connectors of your claude.ai account are not in any file.';
  for (const name of known.length > 0 ? known : ['claude.ai connectors']) {
    const off = allOff ?? (disabled.includes(name) ? 'Turned off for this project with /mcp.' : undefined);
    if (off) addInactiveServer(scan, { name, source }, off);
    else scan.add({ kind: 'server', name, server: name, load: 'always', tokens: null, reason, source });
  }
}

/** An API key in the environment does not settle it, since the user may have declined that key. */
function whyOff(scan: Scan, settings: Settings): string | undefined {
  if (hasManagedServers(scan, settings) && settings.policy.allowAllClaudeAiMcps !== true) return ONLY_MANAGED;
  if (settings.documents.some(({ value }) => valueAt(value, ['disableClaudeAiConnectors']) === true))
    return 'Turned off with disableClaudeAiConnectors.';
  if (/^(false|0|no|off)$/i.test(settings.variable('ENABLE_CLAUDEAI_MCP_SERVERS') ?? ''))
    return 'Turned off with ENABLE_CLAUDEAI_MCP_SERVERS.';
  const provider = OTHER_PROVIDERS.find((name) => isYes(settings.env[name]));
  return provider && `Connectors do not load with ${provider}.`;
}
