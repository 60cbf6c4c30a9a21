import assert from 'node:assert/strict';
import fs from 'node:fs';
import { Disk } from '../../src/files/disk';
import { fileOfText } from '../../src/files/tree';
import { catalogOfFile, readMeasurement, storeMeasurement } from '../../src/mcp/cache';
import { definitionOf, local, scratchFolder } from '../support/mcp/servers';

describe('the catalog cache', () => {
  const at = scratchFolder();
  const catalogSaying = (description) =>
    catalogOfFile(fileOfText('a.json', JSON.stringify([{ name: 'a', description }])));
  const measured = { catalog: catalogSaying('Does a.'), date: '2026-01-02T03:04:05.000Z', origin: 'server' };
  const server = definitionOf(local('run'));
  const read = (definition = server) => readMeasurement(new Disk().view(), at(), definition);

  it('keeps a catalog through a failure, and drops the failure on success', () => {
    storeMeasurement(at(), server, measured);
    storeMeasurement(at(), server, { failure: 'Down' });
    assert.deepEqual(read(), { ...measured, failure: 'Down' });
    storeMeasurement(at(), server, measured);
    assert.deepEqual(read(), measured);
    const tree = new Disk().view();
    assert.equal(readMeasurement(tree, at(), server), readMeasurement(tree, at(), server));
  });

  it('shares a catalog between equal definitions only', () => {
    const url = 'https://example.test/mcp';
    storeMeasurement(at(), definitionOf({ transport: 'http', url, headers: { a: '1', b: '2' } }), measured);
    const same = definitionOf({ transport: 'http-or-sse', url, headers: { b: '2', a: '1' } }, { name: 'other' });
    assert.deepEqual(read(same), measured);
    assert.deepEqual(read(definitionOf({ transport: 'http', url, headers: {} })), {});
  });

  it('takes a damaged or newer file as never tried', () => {
    storeMeasurement(at(), server, measured);
    const path = at(`catalogs/${fs.readdirSync(at('catalogs'))[0]}`);
    const changes = [{ version: 2 }, { date: 5 }, { origin: 'x' }, { catalog: { ...measured.catalog, tools: [1] } }];
    for (const text of [
      '{',
      'null',
      ...changes.map((change) => JSON.stringify({ version: 1, ...measured, ...change })),
    ]) {
      fs.writeFileSync(path, text);
      assert.deepEqual(read(), {}, text);
    }
  });

  it('stores no secret, and leaves words and paths alone', () => {
    const env = {
      DB_PASSWORD: 'postgres',
      ROOT: '/srv/data2',
      MODE: 'read-only',
      X: 'q7Zp2',
      DB: 'db://me:open-sesame@h',
    };
    const secretive = definitionOf(local('run', [], { env }), { inheritedEnv: { GH_TOKEN: 'my-own-token' } });
    const plain = 'A read-only postgres tool in /srv/data2:';
    storeMeasurement(at(), secretive, { catalog: catalogSaying(`${plain} q7Zp2 open-sesame my-own-token`) });
    assert.equal(read(secretive).catalog.tools[0].description, `${plain} ‹hidden› ‹hidden› ‹hidden›`);
  });

  it('imports YAML, and names what is wrong with a file', () => {
    const { tools, instructions } = catalogOfFile(
      fileOfText('t.yaml', 'instructions: Hi\ntools: [{name: a}, {name: a}]'),
    );
    assert.deepEqual([tools.length, instructions], [1, 'Hi']);
    for (const text of ['{', '{}', '[1]']) {
      assert.throws(() => catalogOfFile(fileOfText('t.json', text)), { name: 'InputError', message: /^t\.json:/ });
    }
  });
});
