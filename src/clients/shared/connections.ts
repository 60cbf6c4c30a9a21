import { asObject, asString, asStrings, type JsonObject } from '../../base/values';
import type { OAuthClient } from '../../mcp/definition';

/** How one client connects to an MCP server. */
export interface Connection {
  /** What it announces in `initialize`. A server may offer other tools for each. `conformance --usage` checks them. */
  readonly capabilities: JsonObject;
  /** Where sign-in returns to, which a configured OAuth client is registered with. Without a port, any will do. */
  readonly redirectUrl?: string;
  /** Clients on the TypeScript SDK do not, and refuse such a server. */
  readonly allowsNullInstructions?: boolean;
}

/** The OAuth client that a server's entry names, in any agent's spelling, with its variables unexpanded. */
export function oauthClientOf(
  connection: Connection | undefined,
  config: JsonObject,
): Omit<OAuthClient, 'variables'> | undefined {
  const oauth = asObject(config.oauth ?? config.auth);
  const id = asString(oauth.clientId ?? oauth.client_id ?? oauth.CLIENT_ID ?? config.oauthClientId);
  if (!id) return undefined;
  const port = Number(oauth.callbackPort ?? oauth.callback_port ?? oauth.redirectPort ?? config.oauthRedirectPort);
  const usual = new URL(connection?.redirectUrl ?? 'http://127.0.0.1/callback');
  if (port) usual.port = String(port);
  return {
    id,
    secret: asString(oauth.clientSecret ?? oauth.client_secret ?? oauth.CLIENT_SECRET),
    scope: asStrings(oauth.scopes ?? oauth.scope ?? config.scopes).join(' '),
    redirectUrl: asString(oauth.redirectUri ?? oauth.callback_url) ?? usual.href,
  };
}
