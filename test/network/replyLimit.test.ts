import assert from 'node:assert/strict';
import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { pipeline, Readable } from 'node:stream';
import { LIMITS } from '../../src/base/limits';
import { ORDER_TOOLS } from '../support/rivals';
import { Scratch } from '../support/workspace';

describe("a model's reply that does not end", () => {
  for (const kind of ['anthropic', 'openai'])
    it(`is refused at the limit, and not asked for again: ${kind}`, async () => {
      let [requests, sent] = [0, 0];
      function* flood() {
        for (const piece = Buffer.alloc(1 << 16, ' '); sent < 20 * LIMITS.replyBytes; sent += piece.length) yield piece;
      }
      const model = http.createServer((request, response) => {
        requests++;
        request.resume();
        pipeline(Readable.from(flood()), response.writeHead(200, { 'content-type': 'application/json' }), () => {});
      });
      await once(model.listen(0, '127.0.0.1'), 'listening');
      const url = `http://127.0.0.1:${(model.address() as AddressInfo).port}`;
      const scratch = new Scratch({
        'context-rent.yaml': 'agents: { shop: { model: claude-opus-4-5, tools: tools.json } }',
        'tools.json': ORDER_TOOLS,
      });
      scratch.env = { ANTHROPIC_API_KEY: 'dummy', ANTHROPIC_BASE_URL: url };
      try {
        const { status, stderr } = await scratch.cli(
          'lint',
          '--ask',
          ...(kind === 'openai' ? ['--openai-url', url, '--judge', 'm'] : []),
        );
        assert.match(stderr, /the reply is larger than 8 MiB\n/);
        assert.deepEqual([status, requests], [2, 1]);
        assert.ok(sent < 5 * LIMITS.replyBytes, String(sent));
      } finally {
        model.close().closeAllConnections();
      }
    });
});
