import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import http from 'node:http';
import net, { type AddressInfo } from 'node:net';
import { pipeline, type Duplex } from 'node:stream';
import tls from 'node:tls';
import { Scratch } from './workspace';

export const PASSWORD = 'sw0rd/f@sh';
const AUTHORIZATION = `Basic ${btoa(`me:${PASSWORD}`)}`;
/** Matches the password as written, as encoded in an address, and as sent. */
export const ANY_PASSWORD = new RegExp(`sw0rd|${AUTHORIZATION.slice(6, 18)}`);

/** A new authority, and its certificate for every name below corp.test. */
export function makeCertificates() {
  const scratch = new Scratch({ 'openssl.cnf': '[req]\ndistinguished_name = name\n[name]\n' });
  const issue = (name: string, more: string) => {
    const key = `-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout ${name}.key`;
    const line = `req -config openssl.cnf -x509 -days 2 ${key} -subj /CN=${name} -out ${name}.pem ${more}`;
    execFileSync('openssl', line.split(' '), { cwd: scratch.dir, stdio: 'pipe' });
  };
  issue('authority', '-addext basicConstraints=critical,CA:TRUE');
  issue('site', '-addext subjectAltName=DNS:*.corp.test -CA authority.pem -CAkey authority.key');
  return { authority: scratch.path('authority.pem'), key: scratch.read('site.key'), cert: scratch.read('site.pem') };
}

/**
 * A company's proxy on loopback, which wants a password. It knows only the host names in `sites`, each with the
 * address of a loopback server, and ends TLS itself in a tunnel to port 443. It hangs up on rude.corp.test.
 */
export async function startProxy(sites: Record<string, string>, certificates?: { key: string; cert: string }) {
  const seen: string[] = [];
  const tunnels = new Set<Duplex>();
  const judge = ({ method, url, headers }: http.IncomingMessage, host: string) => {
    seen.push(`${method} ${url}`);
    if (headers['proxy-authorization'] !== AUTHORIZATION) return { refusal: 407 };
    return sites[host] ? { port: Number(new URL(sites[host]).port) } : { refusal: 502 };
  };
  const server = http.createServer((request, response) => {
    const url = new URL(request.url!);
    const { refusal, port } = judge(request, url.hostname);
    if (refusal) return response.writeHead(refusal).end(`<pre>${JSON.stringify(request.headers)}</pre>`);
    const { 'proxy-authorization': _, ...headers } = request.headers;
    const options = { host: '127.0.0.1', port, path: url.pathname + url.search, method: request.method, headers };
    const onward = http.request(options, (answer) =>
      pipeline(answer, response.writeHead(answer.statusCode!, answer.headers), () => {}),
    );
    request.pipe(onward.on('error', () => response.destroy()));
  });
  server.on('connect', (request, socket) => {
    tunnels.add(socket.on('error', () => {}));
    const [host, wanted] = request.url!.split(':');
    const { refusal, port } = judge(request, host!);
    if (host === 'rude.corp.test') return socket.end();
    if (refusal) return socket.end(`HTTP/1.1 ${refusal} No\r\ncontent-length: 0\r\n\r\n`);
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    const inner = wanted === '443' ? new tls.TLSSocket(socket, { isServer: true, ...certificates }) : socket;
    pipeline(inner, net.connect(port!, '127.0.0.1'), inner, () => {});
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const close = () => {
    server.close().closeAllConnections();
    tunnels.forEach((socket) => socket.destroy());
  };
  return { origin, url: origin.replace('//', `//me:${encodeURIComponent(PASSWORD)}@`), seen, close };
}
