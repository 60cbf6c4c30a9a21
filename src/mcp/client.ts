import { basename } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Client, ProtocolError, ProtocolErrorCode } from '@modelcontextprotocol/client';
import type { ServerDefinition } from './definition';

const IDENTITY = { name: 'context-rent', version: '1' };

/** Announces what the agent would, and answers the requests that this invites without giving anything away. */
export function clientFor({ capabilities = {}, launch }: ServerDefinition, mode: 'legacy' | 'auto'): Client {
  const client = new Client(IDENTITY, { capabilities, versionNegotiation: { mode } });
  // A local server knows its working folder already. Consent to contact a remote one covers no path.
  const folders = launch.transport === 'stdio' ? [launch.cwd] : [];
  const roots = folders.map((folder) => ({ uri: pathToFileURL(folder).href, name: basename(folder) }));
  if (capabilities.roots) client.setRequestHandler('roots/list', () => ({ roots }));
  if (capabilities.elicitation) client.setRequestHandler('elicitation/create', () => ({ action: 'cancel' }));
  if (capabilities.sampling)
    client.setRequestHandler('sampling/createMessage', () => {
      throw new ProtocolError(ProtocolErrorCode.InvalidRequest, 'No model is available while tools are measured');
    });
  return client;
}
