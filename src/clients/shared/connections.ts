import { asObject, asString, asStrings, type JsonObject } from '../../base/values';
import type { OAuthClient } from '../../mcp/definition';

/** How one client connects to an MCP server. */
interface Connection {
  /** What it announces in `initialize`. A server may offer other tools for each. */
  readonly capabilities: JsonObject;
  /** Where sign-in returns to, which a configured OAuth client is registered with. Without a port, any will do. */
  readonly redirectUrl?: string;
  /** Clients on the TypeScript SDK do not, and refuse such a server. */
  readonly allowsNullInstructions?: boolean;
}

const roots = { listChanged: true };
const elicitation = { form: {}, url: {} };

/** `conformance --usage` checks the terminal clients' capabilities. VS Code's are from its source, and Cursor's from reports. */
export const CONNECTIONS: Readonly<Partial<Record<string, Connection>>> = {
  'claude-code': { capabilities: { roots, elicitation }, redirectUrl: 'http://localhost/callback' },
  opencode: { capabilities: { roots: {} }, redirectUrl: 'http://127.0.0.1:19876/mcp/oauth/callback' },
  codex: {
    allowsNullInstructions: true,
    capabilities: {
      elicitation,
      experimental: { 'codex/auth-change': {} },
      extensions: { 'codex/connection-lease': {} },
    },
  },
  gemini: { capabilities: { roots }, redirectUrl: 'http://localhost/oauth/callback' },
  copilot: {
    allowsNullInstructions: true,
    capabilities: { sampling: {}, elicitation },
    redirectUrl: 'http://127.0.0.1/',
  },
  'vscode-chat': {
    allowsNullInstructions: true,
    capabilities: {
      roots,
      sampling: {},
      elicitation,
      tasks: { list: {}, cancel: {}, requests: { sampling: { createMessage: {} }, elicitation: { create: {} } } },
      extensions: { 'io.modelcontextprotocol/ui': { mimeTypes: ['text/html;profile=mcp-app'] } },
    },
    redirectUrl: 'http://127.0.0.1:33418/',
  },
  cursor: { capabilities: { roots: { listChanged: false }, elicitation: {} } },
};

/** The OAuth client that a server's entry names, in any agent's spelling, with its variables unexpanded. */
export function oauthClientOf(client: string, config: JsonObject): Omit<OAuthClient, 'variables'> | undefined {
  const oauth = asObject(config.oauth ?? config.auth);
  const id = asString(oauth.clientId ?? oauth.client_id ?? oauth.CLIENT_ID ?? config.oauthClientId);
  if (!id) return undefined;
  const port = Number(oauth.callbackPort ?? oauth.callback_port ?? oauth.redirectPort ?? config.oauthRedirectPort);
  const usual = new URL(CONNECTIONS[client]?.redirectUrl ?? 'http://127.0.0.1/callback');
  if (port) usual.port = String(port);
  return {
    id,
    secret: asString(oauth.clientSecret ?? oauth.client_secret ?? oauth.CLIENT_SECRET),
    scope: asStrings(oauth.scopes ?? oauth.scope ?? config.scopes).join(' '),
    redirectUrl: asString(oauth.redirectUri ?? oauth.callback_url) ?? usual.href,
  };
}
