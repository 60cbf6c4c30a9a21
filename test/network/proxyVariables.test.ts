import assert from 'node:assert/strict';
import { proxyFor } from '../../src/network/proxyVariables';

const [A, B] = ['http://a.test:8080', 'http://b.test:8080'];
const chosen = (target: string, env: Record<string, string>) => proxyFor(new URL(target), env)?.origin;

describe('the proxy variables', () => {
  for (const [target, env, expected] of [
    ['https://x.test', {}, undefined],
    ['https://x.test', { HTTPS_PROXY: A, HTTP_PROXY: B }, A],
    ['https://x.test', { HTTP_PROXY: B }, B],
    ['http://x.test', { HTTPS_PROXY: A }, undefined],
    ['https://x.test', { HTTPS_PROXY: A, https_proxy: B }, B],
    ['https://x.test', { Https_Proxy: A, https_proxy: '' }, A],
    ['https://x.test', { HTTPS_PROXY: 'a.test:8080' }, A],
    ['http://localhost:11434', { HTTP_PROXY: A }, undefined],
    ['http://[::1]:11434', { HTTP_PROXY: A }, undefined],
    ['http://localhost:11434', { HTTP_PROXY: '127.0.0.1:3128' }, undefined],
  ] as const)
    it(`send ${target} by ${expected ?? 'no proxy'} with ${JSON.stringify(env)}`, () =>
      assert.equal(chosen(target, env), expected));

  for (const [list, exempt, proxied] of [
    ['other.test, Corp.test,', ['corp.test', 'mcp.corp.test'], ['mycorp.test']],
    ['.corp.test *.lab.test', ['corp.test', 'a.lab.test'], ['test']],
    ['corp.test:443', ['corp.test'], ['corp.test:8443']],
    ['192.0.2.0/25,198.51.100.7,2.200,192.0.2.0/99', ['192.0.2.9', '198.51.100.7'], ['192.0.2.200']],
    ['2001:db8::1,[2001:db8::2]:443', ['[2001:db8::1]', '[2001:db8::2]'], ['[2001:db8::3]']],
    ['*', ['corp.test'], []],
  ] as const)
    it(`exempt ${list}`, () => {
      const isExempt = (host: string) => !chosen(`https://${host}`, { HTTPS_PROXY: A, no_proxy: list });
      assert.deepEqual([...exempt, ...proxied].filter(isExempt), exempt);
    });

  it('name a variable that cannot be used, without its value', () => {
    for (const value of ['socks5://me:1234@a.test', 'http://me:1234#x@a.test', 'http://me:1234 x/@a.test'])
      assert.throws(() => chosen('https://x.test', { HTTPS_PROXY: value }), /^Error: HTTPS_PROXY \D+$/);
  });
});
