import { basename } from 'node:path';
import { pathToFileURL } from 'node:url';
import {
  Client,
  ProtocolError,
  ProtocolErrorCode,
  SdkHttpError,
  UnsupportedProtocolVersionError,
  type Transport,
} from '@modelcontextprotocol/client';
import { LONGEST_TIMER_MS, type Deadline } from './deadline';
import type { Catalog, ServerDefinition } from './definition';
import { listCatalog } from './listing';

type Era = 'legacy' | 'auto';

/** The server turned the handshake down, so another era or transport may suit it. */
export class HandshakeRefused extends Error {}

/**
 * Offers `initialize` first, and `server/discover` only to a server that refuses it. The other order cannot tell a
 * slow starter from an old server that ignores the probe, and some old servers exit when they see it.
 */
export function readCatalog(server: ServerDefinition, open: () => Transport, deadline: Deadline): Promise<Catalog> {
  const readInEra = async (mode: Era): Promise<Catalog> => {
    deadline.signal.throwIfAborted();
    const [client, transport] = [clientFor(server, mode), open()];
    // The SDK calls this before it validates the message.
    if (server.allowsNullInstructions)
      transport.onmessage = (message): void => {
        if ('result' in message && message.result.instructions === null) delete message.result.instructions;
      };
    try {
      await deadline.race(client.connect(transport, { timeout: LONGEST_TIMER_MS })).catch((error: unknown) => {
        throw isRefusal(error) ? new HandshakeRefused('The server refused the handshake', { cause: error }) : error;
      });
      return await listCatalog(client, deadline);
    } finally {
      await transport.close();
    }
  };
  return readInEra('legacy').catch((first: unknown) => {
    if (!(first instanceof HandshakeRefused)) throw first;
    return readInEra('auto').catch((second: unknown) => {
      const saysNoMore =
        second instanceof HandshakeRefused && !(second.cause instanceof UnsupportedProtocolVersionError);
      throw saysNoMore ? first : second;
    });
  });
}

/** Announces what the agent would, and answers the requests that this invites without giving anything away. */
function clientFor({ capabilities = {}, launch }: ServerDefinition, mode: Era): Client {
  const client = new Client({ name: 'context-rent', version: '1' }, { capabilities, versionNegotiation: { mode } });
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

function isRefusal(error: unknown): boolean {
  if (error instanceof SdkHttpError)
    return error.status >= 400 && error.status < 500 && ![401, 403, 429].includes(error.status);
  return error instanceof ProtocolError;
}
