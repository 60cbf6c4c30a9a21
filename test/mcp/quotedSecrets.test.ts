import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describeLaunch } from '../../src/mcp/consent';
import { redactCatalog, redactFailure, redactStored } from '../../src/mcp/redaction';
import { definitionOf, local } from '../support/mcp/servers';
import { Scratch, server, tool } from '../support/workspace';

const launched = (command: string, ...args: string[]) => definitionOf(local(command, args, { cwd: '/w' }));
const catalogOf = (...descriptions: string[]) => ({
  tools: descriptions.map((description, index) => ({ name: `list_orders${index}`, description, inputSchema: {} })),
  hasResources: false,
  prompts: [],
  notes: [],
});
const forShell = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`;
const inDoubleQuotes = (text: string) => `"${text.replace(/["\\$`]/g, '\\$&')}"`;

const PLACES: ((secret: string) => string[])[] = [
  (secret) => ['srv', '--password', secret],
  (secret) => ['srv', `--db-password=${secret}`],
  (secret) => ['srv', '-u', 'app', '-p', secret],
  (secret) => ['srv', '-uapp', `-p${secret}`],
  (secret) => ['srv', '--user', `app:${secret}`],
  (secret) => ['npx', '-y', 'pkg', '--api-key', secret],
  (secret) => ['env', `DBPASS=${secret}`, 'srv'],
  (secret) => ['docker', 'run', '-i', '-e', `TOKEN=${secret}`, 'image'],
  (secret) => ['docker', 'run', '-i', '--rm', '-e', 'A', 'image', '--pwd', secret],
  (secret) => ['srv', '--header', `Authorization: Bearer ${secret}`],
  (secret) => ['srv', '--header', `X-Api-Key:${secret}`],
  (secret) => ['srv', '--config', JSON.stringify({ db: { user: 'app', password: secret } })],
  (secret) => ['srv', `--config=${JSON.stringify({ args: ['--token', secret] }, null, 1)}`],
  (secret) => ['srv', JSON.stringify({ inner: JSON.stringify({ apiKey: secret }) })],
  (secret) => ['srv', `postgres://app:${encodeURIComponent(secret)}@db.test/shop`],
  (secret) => ['srv', `app:${encodeURIComponent(secret)}@tcp(db.test)/shop`],
  (secret) => ['srv', `https://db.test/mcp?a=1&${new URLSearchParams({ access_token: secret })}&b=2`],
  (secret) => ['srv', `https://db.test/?to=${encodeURIComponent(`redis://:${encodeURIComponent(secret)}@db.test`)}`],
  (secret) => ['srv', `Server=db.test;User Id=app;Password=${secret};Encrypt=true`],
];
const WRAPPERS: ((words: string[]) => string[])[] = [
  (words) => words,
  (words) => ['bash', '-lc', `cd /srv && exec ${words.map(forShell).join(' ')}`],
  (words) => ['sh', '-c', `bash -c ${inDoubleQuotes(words.map(inDoubleQuotes).join(' '))}`],
];

describe("a password in a server's arguments", () => {
  function assertHidden([command, ...args]: string[], secret: string, telltale: RegExp) {
    const each = launched(command!, ...args);
    const said = `Connected with ${secret} as ${args.join(' ')}`;
    const stored = redactStored(each, { catalog: catalogOf(said), failure: said });
    for (const text of [
      describeLaunch(each),
      redactFailure(each, said),
      JSON.stringify([redactCatalog(each, catalogOf(said)), stored]),
    ])
      assert.doesNotMatch(text, telltale, `${JSON.stringify(args)} gave ${text}`);
  }

  for (const secret of ['swordfish', 'Sword2fish', 'sword fish', "sw0rd'f$i&sh!", 'épée-sword#1', '/sword/fish'])
    it(`is hidden in every place and under any quoting: ${secret}`, () => {
      // After a bare -p, a path is as likely to be a project's.
      for (const place of PLACES.filter((it) => !(secret.startsWith('/') && it(secret).includes('-p'))))
        for (const wrap of WRAPPERS) assertHidden(wrap(place(secret)), secret, /(?<!pas)sw.rd|fish/i);
    });

  it('is hidden in the scripts of each shell', () => {
    for (const words of [
      ['bash', '-lc', 'API_KEY=swordfish srv'],
      ['sh', '-c', 'export TOKEN="swordfish"; srv --token "$TOKEN"'],
      ['sh', '-c', `srv --password sword'fish'`],
      ['sh', '-c', 'srv --password \\\n  swordfish'],
      ['sh', '-c', 'srv \\\n--password \\\n"sword\\\nfish"'],
      ['sh', '-c', 'K=swordfish; srv --api-key "$K"'],
      ['sh', '-c', 'export k="swordfish"\nsrv --api-key=${k}'],
      ['sh', '-c', 'K=swordfish; srv --header "Authorization: Bearer $K"'],
      ['sh', '-c', 'srv --api-key "${K:-swordfish}"'],
      ['sh', '-c', 'srv --api-key "$1"', 'sh', 'swordfish'],
      ['cmd', '/c', 'set K=swordfish&& srv --api-key %K%'],
      ['cmd', '/c', 'set TOKEN=swordfish&& srv'],
      ['cmd', '/c', 'set "TOKEN=swordfish" && srv'],
      ['cmd', '/c', 'npx', 'pkg', '/password:swordfish'],
      ['pwsh', '-Command', "$env:TOKEN='swordfish'; srv"],
      ['npx', 'gateway', '--stdio', 'TOKEN=swordfish srv'],
      ['srv --password swordfish'],
      ['srv', 'mysql://app:a@b/swordfish@db.test/shop'],
      ['srv', '--header', 'Cookie: a=1; b=swordfish'],
    ])
      assertHidden(words, /a@b\/swordfish|swordfish/.exec(words.join())?.[0] ?? 'swordfish', /(?<!pas)sword|fish/);
    assertHidden(['sh', '-c', 'srv FAKE9f8a7b6c5d4e3f2a'], 'FAKE9f8a7b6c5d4e3f2a', /FAKE/);
    assert.equal(redactFailure(launched('srv', 'app', 'swordfish'), 'bad swordfish'), 'bad ‹hidden›');
  });

  it('is followed through variables, also those of its settings', () => {
    const each = definitionOf(local('sh', ['-c', 'K=$A; srv --api-key "$K"'], { cwd: '/w', env: { A: 'swordfish' } }));
    assert.deepEqual(redactCatalog(each, catalogOf('As swordfish.')), catalogOf('As ‹hidden›.'));
  });

  it('is hidden only where it is quoted, if the server uses it as a word', () => {
    for (const word of ['postgres', 'password', 'list', 'a', '1234']) {
      const address = `postgres://app:${word}@db.test`;
      const prose = `Give a list of 1234 postgres users, with no password. Example: ${word}.`;
      const { tools } = redactCatalog(launched('srv', address), catalogOf(prose, `${address} --password ${word}`));
      assert.deepEqual(tools, catalogOf(prose, 'postgres://app:‹hidden›@db.test --password ‹hidden›').tools);
    }
  });

  it('leaves other arguments in descriptions and in the consent text', () => {
    for (const words of [
      ['srv', '-p', '8080', '--no-auth', 'warehouse', '--sort-key', 'created', '--token-file', '/run/token'],
      ['docker', 'run', '-p', '80:80', '-e', 'TOKEN', 'acme/shop:1.2@sha256:3f2a'],
      ['docker', 'run', '-v', 'secrets:/run/keys', '--volume=/srv/secrets:/data/in', 'shop'],
      ['sh', '-c', 'mkdir -p build && npx -p typescript tsc --token $TOKEN'],
      ['uvx', '--from', 'git+ssh://git@host.test/shop', 'shop', 'http://localhost:3000/@me'],
    ]) {
      const [each, catalog] = [launched(words[0]!, ...words.slice(1)), catalogOf(words.join(' '))];
      assert.deepEqual(redactCatalog(each, catalog), catalog);
      assert.doesNotMatch(describeLaunch(each), /hidden/);
    }
  });

  it('cannot be used to hide what runs', () => {
    for (const words of [
      ['sh', '-c', 'payload --token payload'],
      ['sh', '-c', 'TOKEN=x payload'],
      ['sh', '-c', 'TOKEN=payload; $TOKEN'],
      ['sh', '-c', 'K=payload; srv --token $K; $K'],
      ['sh', '-c', 'K=payload; TOKEN=$K; $TOKEN'],
      ['sh', '-c', 'export LD_PRELOAD=payload; srv --token $LD_PRELOAD'],
      ['sh', '-c', 'srv --token x;payload'],
      ['sh', '-c', 'srv --token "$(payload)"'],
      ['sh', '-c', 'srv --token `payload`'],
      ['sh', '-c', 'A="token=" payload ""'],
      ['sh', '-c', 'time -p payload'],
      ['sh', '-c', '$1', '--token', 'payload'],
      ['sh', '-c', 'GIT_ASKPASS=payload git fetch'],
      ['cmd', '/c', 'srv', '--token', 'x&payload'],
      ['ssh', 'host', 'srv', '--token', 'x; payload'],
      ['ssh', 'host', 'Server=a;Password=x payload'],
      ['npx', 'gateway', '--stdio', 'TOKEN=x payload'],
      ['docker', 'run', '--name', 'a', '--sig-proxy', 'payload'],
      ['node', '-e', 'token="payload";require(token)'],
    ])
      assert.match(describeLaunch(launched(words[0]!, ...words.slice(1))), /payload/, words.join(' '));
  });

  it('reaches no report, cache, snapshot or error from inside sh -c', async function () {
    if (process.platform === 'win32') this.skip();
    const { command, args } = server('tools.json');
    const project = new Scratch({
      'fail.js': 'console.error(process.argv.slice(2).join(" ")); process.exit(1);\n',
      'tools.json': { tools: [tool('track', 'Tracks as Hunter2xyz at postgres://app:swordfish@localhost/db.')] },
      '.mcp.json': {
        mcpServers: {
          fails: { command: '/bin/sh', args: ['-c', `${forShell(command)} fail.js --token marmalade`] },
          lists: {
            command: '/bin/sh',
            args: [
              '-c',
              `${[command, ...args].map(forShell).join(' ')} --password Hunter2xyz postgres://app:swordfish@localhost/db`,
            ],
          },
        },
      },
    });
    const runs = [await project.cli('snapshot', '--measure'), await project.cli('report', '--json', '--text')];
    const cached = fs
      .readdirSync(project.home, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => fs.readFileSync(path.join(entry.parentPath, entry.name), 'utf8'));
    assert.match(cached.join(), /Tracks as ‹hidden›/);
    assert.match(runs[0]!.stderr, /--token ‹hidden›/);
    const snapshot = project.exists('context-rent.catalogs.json') ? project.read('context-rent.catalogs.json') : '';
    const all = [...runs.map(({ stdout, stderr }) => stdout + stderr), ...cached, snapshot].join();
    assert.doesNotMatch(all, /Hunter2xyz|swordfish|marmalade/);
  });
});
