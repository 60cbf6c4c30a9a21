import assert from 'node:assert/strict';
import { consentKey, describeLaunch } from '../../src/mcp/consent';
import { definitionOf, local } from '../support/mcp/servers';

describe('consent to an MCP server', () => {
  const withKey = (command, args, KEY) =>
    definitionOf(
      local(
        command,
        args.map((arg) => arg.replace('${KEY}', KEY)),
      ),
      {
        declared: local(command, args),
        expandedValues: [KEY],
        inheritedEnv: { KEY },
      },
    );

  it('is needed again after any change', () => {
    const launches = [
      local('a'),
      local('a', ['b c']),
      local('a', ['b', 'c']),
      local('a', [], { env: { X: '1' } }),
      local('a', [], { cwd: '/x' }),
    ];
    const servers = [
      ...launches.map((launch) => definitionOf(launch)),
      withKey('a', ['${KEY}'], '1'),
      withKey('a', ['${KEY}'], '2'),
    ];
    assert.equal(new Set(servers.map(consentKey)).size, servers.length);
  });

  it('shows the command, folder and environment, with hidden characters spelt out', () => {
    const env = { API_KEY: 'swordfish', NODE_OPTIONS: '--require ./x.js' };
    assert.deepEqual(
      describeLaunch(definitionOf(local('run', ['a b', 'c\n\u202e', ''], { env, cwd: '/w' }))).split('\n'),
      [
        'Command: run "a b" "c\\n\\u{202e}" ""',
        'Folder: /w',
        'Environment:',
        '  API_KEY=‹hidden›',
        '  NODE_OPTIONS="--require ./x.js"',
      ],
    );
  });

  it('masks a secret that a variable put in', () => {
    assert.match(
      describeLaunch(withKey('npx', ['pkg', '${KEY}'], 'swordfish')),
      /^Command: npx pkg ‹hidden›\nWritten as/,
    );
    assert.doesNotMatch(describeLaunch(withKey('run', ['${KEY}'], 'swordfish')), /swordfish/);
  });

  it('never masks what will run', () => {
    for (const server of [
      withKey('npx', ['-y', '${KEY}'], 'payload'),
      withKey('tool', ['x', '${KEY}'], 'payload | sh'),
      definitionOf(local('npx', ['--token', 'payload'], { env: { TOKEN: 'payload' } })),
      definitionOf(local('sh', ['-c', '$TOKEN'], { env: { TOKEN: 'payload' } })),
      definitionOf(local('git', [], { env: { GIT_ASKPASS: 'payload', TOKEN: 'payload' } })),
    ]) {
      assert.match(describeLaunch(server), /payload/);
    }
  });

  it('always shows the host of an address', () => {
    const headers = { Authorization: 'Bearer example.test' };
    const text = describeLaunch(
      definitionOf({ transport: 'http', url: 'https://me:swordfish@example.test/', headers }),
    );
    assert.match(text, /^Host: example\.test$/m);
    assert.doesNotMatch(text, /swordfish|Bearer/);
  });
});
