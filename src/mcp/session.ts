import {
  ProtocolError,
  SdkHttpError,
  UnsupportedProtocolVersionError,
  type Transport,
} from '@modelcontextprotocol/client';
import { clientFor } from './client';
import { LONGEST_TIMER_MS, type Deadline } from './deadline';
import type { Catalog, ServerDefinition } from './definition';
import { listCatalog } from './listing';

/** The server turned the handshake down, so another era or transport may suit it. */
export class HandshakeRefused extends Error {}

/**
 * Offers `initialize` first, and `server/discover` only to a server that refuses it. The other order cannot tell a
 * slow starter from an old server that ignores the probe, and some old servers exit when they see it.
 */
export async function readCatalog(
  server: ServerDefinition,
  open: () => Transport,
  deadline: Deadline,
): Promise<Catalog> {
  try {
    return await readInEra(server, 'legacy', open(), deadline);
  } catch (first) {
    if (!(first instanceof HandshakeRefused)) throw first;
    return readInEra(server, 'auto', open(), deadline).catch((second: unknown) => {
      throw second instanceof HandshakeRefused && !(second.cause instanceof UnsupportedProtocolVersionError)
        ? first
        : second;
    });
  }
}

async function readInEra(
  server: ServerDefinition,
  mode: 'legacy' | 'auto',
  transport: Transport,
  deadline: Deadline,
): Promise<Catalog> {
  deadline.signal.throwIfAborted();
  const client = clientFor(server, mode);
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
}

function isRefusal(error: unknown): boolean {
  if (error instanceof SdkHttpError)
    return error.status >= 400 && error.status < 500 && ![401, 403, 429].includes(error.status);
  return error instanceof ProtocolError;
}
