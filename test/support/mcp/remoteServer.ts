import { createHash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { createNotesServer } from './notesServer.mjs';

/** On loopback: Streamable HTTP at /mcp, SSE at /sse, and with `oauth` an authorisation server that guards both. */
export async function startRemoteServer({
  legacy = 'stateless',
  oauth = false,
  authorizationPage = '',
  redirect = '',
} = {}) {
  const handler = createMcpHandler(createNotesServer, { legacy });
  const state = { accessToken: randomUUID(), refreshToken: randomUUID(), grants: [], requests: [] };
  let challenge, events;
  let redirects = [redirect];

  const server = createServer(async (request, response) => {
    const url = new URL(request.url, origin);
    const body = await text(request);
    const json = (value, status = 200) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));
    state.requests.push({ path: url.pathname, headers: request.headers, query: url.searchParams });
    switch (url.pathname) {
      case '/resource':
        return json({ resource: origin, authorization_servers: [origin] });
      case '/.well-known/oauth-authorization-server':
        return json({
          issuer: origin,
          authorization_endpoint: authorizationPage || `${origin}/authorize`,
          token_endpoint: `${origin}/token`,
          registration_endpoint: `${origin}/register`,
          response_types_supported: ['code'],
          code_challenge_methods_supported: ['S256'],
        });
      case '/register':
        redirects = JSON.parse(body).redirect_uris;
        return json({ ...JSON.parse(body), client_id: 'client' }, 201);
      case '/authorize': {
        const query = Object.fromEntries(url.searchParams);
        if (!redirects.includes(query.redirect_uri)) return json({ error: 'invalid_request' }, 400);
        challenge = query.code_challenge;
        return response.writeHead(302, { location: `${query.redirect_uri}?code=granted&state=${query.state}` }).end();
      }
      case '/token': {
        const form = Object.fromEntries(new URLSearchParams(body));
        const proof = createHash('sha256')
          .update(form.code_verifier ?? '')
          .digest('base64url');
        const valid = form.refresh_token === state.refreshToken || (form.code === 'granted' && proof === challenge);
        if (!valid) return json({ error: 'invalid_grant' }, 400);
        state.grants.push(form.grant_type);
        return json({ access_token: state.accessToken, refresh_token: state.refreshToken, token_type: 'Bearer' });
      }
    }
    if (oauth && request.headers.authorization !== `Bearer ${state.accessToken}`) {
      return response.writeHead(401, { 'www-authenticate': `Bearer resource_metadata="${origin}/resource"` }).end();
    }
    switch (`${request.method} ${url.pathname}`) {
      case 'POST /mcp': {
        const answer = await handler.fetch(new Request(url, { method: 'POST', headers: request.headers, body }));
        return response.writeHead(answer.status, Object.fromEntries(answer.headers)).end(await answer.text());
      }
      case 'GET /sse':
        response.writeHead(200, { 'content-type': 'text/event-stream' }).write('event: endpoint\ndata: /messages\n\n');
        events = {
          start() {},
          close() {},
          send: async (message) => response.write(`data: ${JSON.stringify(message)}\n\n`),
        };
        return createNotesServer().connect(events);
      case 'POST /messages':
        events.onmessage(JSON.parse(body));
        return response.writeHead(202).end();
      case 'POST /flood':
        return json('x'.repeat(33 * 2 ** 20));
      case 'POST /hang':
        return;
      default:
        return json({ error: `Nothing at ${request.url} for ${request.headers['x-team']}` }, 404);
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;
  return { origin, state, close: () => server.close().closeAllConnections() };
}
