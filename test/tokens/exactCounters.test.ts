import assert from 'node:assert/strict';
import fs from 'node:fs';
import { sha256 } from '../../src/base/hash';
import { downloadVocabulary, vocabularyFolder } from '../../src/tokens/vocabularyFiles';
import { analyse } from '../support/analyse';
import { PREAMBLE, standInCount, startCountingApi } from '../support/countingApi';
import { startLoopback, type Reply } from '../support/loopback';
import { Scratch, tool } from '../support/workspace';

const TOOLS = [tool('add'), tool('remove', 'Removes a note.', ['id'])];
const agent = () =>
  new Scratch({
    'context-rent.yaml': 'agents:\n  mine: { model: claude-opus-4-5, system: [a.md, b.md], tools: tools.json }\n',
    'a.md': 'Be brief.',
    'b.md': 'Be kind.',
    'tools.json': TOOLS,
  });

let closers: (() => void)[] = [];
const closing = async <T extends { close(): void }>(starting: Promise<T>) => {
  closers.push((await starting).close);
  return starting;
};
const closeAll = () => {
  closers.forEach((close) => close());
  closers = [];
};

describe('the vocabulary download', () => {
  afterEach(closeAll);
  const content = JSON.stringify({ meta: {}, tokens: { words: { '⟨shift⟩⟨bow⟩be⟨eow⟩': {}, '⟨bow⟩brief⟨eow⟩': {} } } });
  const files = [
    { tokenizer: 'claude-old', name: 'pieces_v3.json', bytes: Buffer.byteLength(content), sha256: sha256(content) },
  ] as const;

  it('stores the pinned files, which are then used by default', async () => {
    const { url } = await closing(startLoopback(() => ({ body: content })));
    const before = await analyse(agent());
    await downloadVocabulary({ url, files }, vocabularyFolder(before.session.cacheFolder));
    const after = await analyse(before.scratch);
    assert.deepEqual(
      [before.counter, after.counter, after.exact, after.item('instruction:a.md').tokens],
      ['estimate', 'vocabulary', true, 3],
    );
    assert.equal((await analyse(before.scratch, { counter: 'estimate' })).counter, 'estimate');
  });

  it('says what it downloads, and stores nothing with another checksum', async () => {
    const { url } = await closing(startLoopback(() => ({ body: content })));
    const scratch = agent();
    const { status, stderr } = await scratch.cli('vocabulary', '--from', url);
    assert.match(stderr, /sanderland\/ctok[^]*pieces_v3\.json[^]*SHA-256 is not the pinned one/);
    assert.deepEqual([status, fs.readdirSync(scratch.home)], [2, []]);
  });

  it('names the address that failed', async () => {
    const { url } = await closing(startLoopback(() => ({ status: 404, body: '' })));
    await assert.rejects(
      downloadVocabulary({ url, files }, agent().home),
      /pieces_v3\.json: cannot be downloaded: the server answered 404/,
    );
  });
});

describe('the API counter', () => {
  afterEach(closeAll);
  const through = (baseUrl: string) =>
    ({ counter: 'api', api: { key: 'dummy-key', baseUrl, timeoutMs: 1500 } }) as const;

  it('attributes by difference, so that the rows add up to the whole request', async () => {
    const api = await closing(startCountingApi());
    const report = await analyse(agent(), through(api.url));
    const tools = TOOLS.map(({ name, description, inputSchema }) => ({ name, description, input_schema: inputSchema }));
    assert.deepEqual([report.counter, report.item('preamble:Tool preamble').tokens], ['api', PREAMBLE]);
    assert.equal(report.total, standInCount({ system: 'Be brief.Be kind.', messages: [], tools }));
    assert.ok(
      api.requests.every(
        ({ url, headers }) => url === '/v1/messages/count_tokens' && headers.authorization === 'Bearer dummy-key',
      ),
    );
  });

  it('asks only about what changed, also after a restart, and caches no text', async () => {
    const api = await closing(startCountingApi());
    const { scratch, session } = await analyse(agent(), through(api.url));
    api.requests.length = 0;
    await analyse(scratch.write({ 'a.md': 'Be brief.' }), through(api.url));
    assert.equal(api.requests.length, 0);
    await analyse(scratch.write({ 'a.md': 'Be briefer.' }), through(api.url));
    assert.equal(api.requests.length, 1);
    const folder = `${session.cacheFolder}/api-counts`;
    assert.doesNotMatch(
      fs
        .readdirSync(folder)
        .map((name) => fs.readFileSync(`${folder}/${name}`, 'utf8'))
        .join(),
      /brief|dummy-key/,
    );
  });

  const error = (status: number): Reply => ({
    status,
    headers: { 'retry-after': '3600' },
    body: { type: 'error', error: { type: 'error', message: 'No.' } },
  });
  for (const [name, reply, why] of [
    ['401', error(401), /key was refused/],
    ['429', error(429), /rate limit/],
    ['529', error(529), /overloaded/],
    ['a time-out', undefined, /timed out/],
  ] as const) {
    it(`keeps the offline figure on ${name}, after one request`, async () => {
      const api = await closing(startCountingApi(() => reply));
      const report = await analyse(agent(), through(api.url));
      assert.deepEqual([report.counter, report.total], ['estimate', (await analyse(report.scratch)).total]);
      assert.match(report.counterNote!, why);
      await report.session.analyseFully(report.analysis.request);
      assert.equal(api.requests.length, 1);
    });
  }

  it('waits out a rate limit on the command line', async () => {
    let count = 0;
    const api = await closing(
      startLoopback(({ body }) =>
        ++count % 3 === 1 && count < 6
          ? { ...error(429), headers: { 'retry-after': '0' } }
          : { body: { input_tokens: standInCount(body) } },
      ),
    );
    const scratch = agent();
    scratch.env = { ANTHROPIC_API_KEY: 'dummy-key', ANTHROPIC_BASE_URL: api.url };
    const { stderr, json } = await scratch.cli('report', '--counter', 'api', '--json');
    assert.deepEqual([json.counter, stderr], ['api', '']);
  });

  it('says once on the command line that there is no network', async () => {
    const api = await startCountingApi();
    api.close();
    const scratch = agent();
    scratch.env = { ANTHROPIC_API_KEY: 'dummy-key', ANTHROPIC_BASE_URL: api.url };
    const { status, stderr, json } = await scratch.cli('report', '--counter', 'api', '--json');
    assert.deepEqual([status, json.counter, stderr.match(/could not be reached/g)?.length], [0, 'estimate', 1]);
  });

  it('is never used just because a key is there', async () => {
    const api = await closing(startCountingApi());
    const scratch = agent();
    scratch.env = { ANTHROPIC_API_KEY: 'dummy-key', ANTHROPIC_BASE_URL: api.url };
    assert.deepEqual([(await scratch.cli('report', '--json')).json.counter, api.requests.length], ['estimate', 0]);
    assert.deepEqual(
      (await scratch.cli('count', 'a.md', '--counter', 'api', '--json')).json.counts[0].tokens,
      'Be brief.'.length,
    );
  });
});
