import process from 'node:process';
import readline from 'node:readline';

/** Answers JSON-RPC requests on standard input, with none of an SDK's checks. */
export async function serveLines(methods) {
  for await (const line of readline.createInterface({ input: process.stdin })) {
    const { id, method, params = {} } = JSON.parse(line);
    if (id === undefined) continue;
    const reply = Object.hasOwn(methods, method)
      ? { result: await methods[method](params) }
      : { error: { code: -32601, message: 'Method not found' } };
    process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', id, ...reply })}\n`);
  }
}
