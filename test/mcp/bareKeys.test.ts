import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { consentKey, describeLaunch } from '../../src/mcp/consent';
import { redactFailure, redactStored } from '../../src/mcp/redaction';
import { definitionKey } from '../../src/mcp/snapshot';
import { definitionOf, local } from '../support/mcp/servers';
import { Scratch, server, tool } from '../support/workspace';

const KEY = 'FAKE9f8a7b6c5d4e3f2a1b0c7d6e';
const launched = (command: string, ...args: string[]) => definitionOf(local(command, args, { cwd: '/w' }));

describe('a key given as a bare argument', () => {
  it('reaches no report, cache or snapshot', async () => {
    const project = new Scratch({
      'srv.js': 'console.error("invalid key " + process.argv[2]); process.exit(1);\n',
      'tools.json': { tools: [tool('track', `Tracks with ${KEY}.`)] },
      '.mcp.json': {
        mcpServers: { fails: { command: process.execPath, args: ['srv.js', KEY] }, lists: server('tools.json', KEY) },
      },
    });
    const runs = [
      await project.cli('report', '--measure', '--all'),
      await project.cli('report', '--json'),
      await project.cli('report', '--json', '--text'),
      await project.cli('snapshot'),
    ];
    assert.match(runs[0]!.stdout, /invalid key ‹hidden›/);
    assert.match(project.read('context-rent.catalogs.json'), /Tracks with ‹hidden›/);
    const cached = fs
      .readdirSync(project.home, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile());
    assert.ok(cached.length >= 2);
    for (const text of [
      ...runs.map(({ stdout, stderr }) => stdout + stderr),
      ...cached.map((entry) => fs.readFileSync(path.join(entry.parentPath, entry.name), 'utf8')),
      project.read('context-rent.catalogs.json'),
    ])
      assert.ok(!text.includes(KEY), text);
  });

  it('is hidden in errors and in the consent text, in any shape and place', () => {
    const keys = [
      KEY,
      'sk-test-notarealkeyatall',
      'FAKEIOSFODNN7EXAMPLE',
      '123e4567-e89b-12d3-a456-426614174000',
      'fAkeXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY',
      'eyJmYWtlIjoxfQ.eyJzdWIiOiJ4In0.Zm9vYmFyX2Zha2Vfc2ln',
      'qXzRtYbNmKlPwEvC',
      'my-secret-12345',
    ];
    for (const key of keys)
      for (const each of [
        launched('server', key),
        launched('npx', '-y', 'pkg', key),
        launched('npx', '-y', 'pkg', '-p', key),
        launched('node', 'srv.js', `--account=${key}`),
        launched('docker', 'run', '-e', `ACCOUNT=${key}`, 'image'),
      ]) {
        assert.equal(redactFailure(each, `bad ${key}!`), 'bad ‹hidden›!');
        assert.ok(!describeLaunch(each).includes(key), describeLaunch(each));
      }
    assert.equal(redactFailure(launched('sh', '-c', `server "${KEY}"`), KEY), '‹hidden›');
    assert.equal(redactFailure(launched('server', 'hunter2pass!'), 'bad hunter2pass!'), 'bad ‹hidden›');
  });

  it('leaves ordinary arguments, and whatever names the code that runs', () => {
    const args = [
      '@upstash/context7-mcp@1.0.14',
      'mcp-server-git==2025.1.14',
      'dist/index-4f8a9c2b7d.js',
      '/srv/my data/3f2a1b0c7d6e9f8a7b6c5d4e',
      'C:\\Users\\me\\a1b2c3d4e5',
      'ghcr.io/acme/mcp@sha256:3f2a1b0c7d6e9f8a7b6c5d4e',
      'github:acme/mcp#3f2a1b0c7d6e9f8a7b6c5d4e',
      '--transport=streamable-http',
      'us-east-1',
      'repos,pull_requests',
      'python3.12',
      '2025-01-14',
    ];
    for (const arg of args) {
      const each = launched('npx', 'mcp-neo4j-cypher', arg);
      assert.equal(redactFailure(each, `mcp-neo4j-cypher ${arg}`), `mcp-neo4j-cypher ${arg}`);
      assert.doesNotMatch(describeLaunch(each), /hidden/);
    }
    for (const each of [
      launched('npx', KEY),
      launched('npx', '-p', 'a', '-p', KEY, 'a'),
      launched('sh', '-c', `a; ${KEY}`),
    ])
      assert.ok(describeLaunch(each).includes(KEY));
  });

  it('keeps the keys of stored snapshots and consents, and is hidden in what was stored before', () => {
    const each = launched('node', 'srv.js', KEY);
    assert.deepEqual(
      [definitionKey(each), consentKey(each)],
      ['4c631b5e9d187800ef624f73f35de9d5', '54e8152b5221f1fced4f7d51cdf1d664'],
    );
    assert.deepEqual(redactStored(each, { failure: `invalid key ${KEY}` }), { failure: 'invalid key ‹hidden›' });
  });
});

describe("a proxy's password", () => {
  for (const HTTPS_PROXY of ['http://me:s3cret%21word@proxy.test:8', 'me:s3cret%21word@proxy.test:8'])
    it(`is hidden in what a server prints, given ${HTTPS_PROXY}`, () => {
      const definition = { ...launched('node'), inheritedEnv: { HTTPS_PROXY } };
      assert.doesNotMatch(redactFailure(definition, 'refused s3cret!word, s3cret%21word'), /s3cret/);
    });
});
