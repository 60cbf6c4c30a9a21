import assert from 'node:assert/strict';
import fc from 'fast-check';
import { mergesOf } from '../../../src/features/merges';
import { selectionFor } from '../../../src/features/merges/calls';
import type { Choice } from '../../../src/report/item';
import { Scratch } from '../../support/workspace';
import { mergeMarkdown } from '../../../src/views/merges';

const TEXT = { type: 'string' };
const counter: any = { exact: true, tool: (it: any) => 200 + JSON.stringify([it.description, it.inputSchema]).length };

/** A parameter whose name ends in a question mark is optional. */
function tool(name: string, description: string, parameters: Record<string, object>, rest = {}): Choice {
  const properties = Object.fromEntries(Object.entries(parameters).map(([key, it]) => [key.replace('?', ''), it]));
  const inputSchema = {
    type: 'object',
    properties,
    required: Object.keys(parameters).filter((it) => !it.endsWith('?')),
  };
  return { kind: 'tool', subject: `s/${name}`, group: 's', name, sentName: name, description, inputSchema, ...rest };
}

const merges = (choices: Choice[], ...names: string[]) => mergesOf({ choices }, counter, names);
const outline = (choices: Choice[]) =>
  merges(choices).map(
    ({ tool, selector, calls }) => `${tool.name}(${selector}: ${calls.map((it) => it.value).join(' ')})`,
  );
const each = (table: Record<string, string>, parameters: Record<string, object> = { id: TEXT }) =>
  Object.entries(table).map(([name, description]) => tool(name, description, parameters));

const RECIPES = [
  tool('buscar', 'Busca recetas por tema.', { consulta: TEXT, 'limite?': { type: 'integer' } }),
  tool('buscar_por_autor', 'Busca recetas de un cocinero.', { autor: TEXT }),
  tool('buscar_por_plato', 'Busca recetas de un plato.', { plato: TEXT }),
];

describe('merging a family', () => {
  it("writes the whole definition in the author's words, and maps each call", () => {
    const [merge] = merges(RECIPES);
    assert.deepEqual(merge!.tool, {
      name: 'buscar',
      description:
        'Busca recetas por tema.\n- autor: Busca recetas de un cocinero.\n- plato: Busca recetas de un plato.',
      inputSchema: {
        type: 'object',
        properties: {
          por: { type: 'string', enum: ['general', 'autor', 'plato'], default: 'general' },
          consulta: TEXT,
          limite: { type: 'integer', description: 'Solo con general.' },
        },
        required: ['consulta'],
      },
    });
    assert.deepEqual(merge!.calls[1]!.parameters, { autor: 'consulta' });
  });

  for (const [style, tools, expected] of [
    [
      'noun-first names',
      each({
        review_get: 'Gets a review.',
        review_get_votes: 'Gets its votes.',
        review_get_replies: 'Gets its replies.',
      }),
      'review_get(kind: general votes replies)',
    ],
    [
      'camelCase',
      ['Email', 'Phone', 'Badge'].map((key) =>
        tool(`findUserBy${key}`, `Finds a user by ${key}.`, { [key.toLowerCase()]: TEXT }),
      ),
      'findUser(by: email phone badge)',
    ],
    [
      'German',
      ['titel', 'autor', 'jahr'].map((key) =>
        tool(`buch_suchen_nach_${key}`, `Sucht ein Buch nach ${key}.`, { [key]: TEXT }),
      ),
      'buch_suchen(nach: titel autor jahr)',
    ],
    [
      'a language that is not known here',
      each({
        hae_asiakas: 'Hakee asiakkaan.',
        hae_asiakas_laskut: 'Hakee laskut heti.',
        poista_asiakas: 'Poistaa asiakkaan.',
      }).concat(each({ hae_asiakas_osoite: 'Hakee osoitteen rekisteristä.' })),
      'hae_asiakas(kind: general laskut osoite)',
    ],
  ] as const)
    it(`finds one with ${style}`, () => assert.deepEqual(outline([...tools]), [expected]));

  for (const [why, tools] of Object.entries({
    'different actions': each({
      order_get: 'Gets an order.',
      order_delete: 'Deletes an order.',
      order_ship: 'Ships an order.',
    }),
    'different actions after a noun that is a verb too': each({
      reserva_anular: 'Anula una reserva del hotel.',
      reserva_confirmar: 'Confirma una reserva del hotel.',
      reserva_pagar: 'Paga una reserva del hotel.',
    }),
    'a verb that comes last': each({
      musteri_sil: 'Müşteri kaydını siler.',
      musteri_getir: 'Müşteri kaydını getirir.',
      musteri_ekle: 'Müşteri kaydını ekler.',
    }),
    'a variant that destroys': each({ read_mail: 'Reads a mail.', read_mail_once: 'Reads a mail and deletes it.' }),
    'a variant that also writes': each({ get_user: 'Gets a user.', get_or_create_user: 'Gets a user, or a new one.' }),
    'unrelated parameters': ['weather', 'invoice', 'song'].map((it) =>
      tool(`get_${it}`, `Gets the ${it}.`, { [`${it}_key`]: TEXT }),
    ),
    'parts that were not read': RECIPES.map((it) => ({ ...it, unread: ['parameters' as const] })),
    'no real saving': ['a', 'b', 'c'].map((it) =>
      tool(`get_report_${it}`, `Gets ${`${it}x `.repeat(900)}`, { id: TEXT }),
    ),
  }))
    it(`proposes nothing for ${why}`, () => assert.deepEqual(outline(tools), []));

  it('resolves clashes of type, limit and meaning, and leaves a blank for the opening', () => {
    const [merge] = merges(
      [
        tool('log_app', 'Shows what the program printed.', {
          id: { ...TEXT, description: 'The pod.' },
          since: TEXT,
          'n?': { type: 'integer', default: 5 },
        }),
        tool('log_audit', 'Lists sign-ins.', {
          id: { ...TEXT, description: 'The user.' },
          since: { type: 'number' },
          'n?': { type: 'integer', default: 9 },
        }),
      ],
      'log_app',
      's/log_audit',
    );
    assert.match(merge!.tool.description, /^____\n- app: Shows/);
    assert.deepEqual(merge!.tool.inputSchema.properties, {
      kind: { type: 'string', enum: ['app', 'audit'] },
      id: { ...TEXT, description: 'app: The pod. audit: The user.' },
      since: { ...TEXT, description: 'Required for app.' },
      since_audit: { type: 'number', description: 'Required for audit.' },
      n: { type: 'integer', description: 'app: default=5. audit: default=9' },
    });
  });

  it('merges named tools with a warning, but never unread ones', () => {
    const tools = each({ get_order: 'Gets an order.', delete_order: 'Deletes an order.' });
    assert.match(merges(tools, 'get_order', 'delete_order')[0]!.notes[0]!, /delete_order may delete data/);
    const unread = tools.map((it) => ({ ...it, unread: ['description' as const] }));
    assert.throws(() => merges(unread, 'get_order', 'delete_order'), /s\/get_order has parts that are only known/);
  });

  it('gives every old parameter a place of its own and of its type', () => {
    const schema = fc.record({ type: fc.constantFrom('string', 'integer') });
    const parameters = fc.dictionary(fc.constantFrom('kind', 'id', 'user_id', 'query', 'q', 'value?', 'id_b?'), schema);
    const property = fc.property(parameters, parameters, parameters, (...all) => {
      const tools = ['find', 'find_by_id', 'find_b'].map((name, at) => tool(name, 'Finds it.', all[at]!));
      const [{ tool: merged, calls, selector }] = merges(tools, ...tools.map(({ name }) => name)) as [any];
      tools.forEach(({ inputSchema }: any, at) => {
        const call = calls[at];
        const names = Object.keys(inputSchema.properties);
        assert.equal(new Set([selector, ...names.map((it) => call.parameters[it])]).size, names.length + 1);
        for (const name of names)
          assert.equal(merged.inputSchema.properties[call.parameters[name]].type, inputSchema.properties[name].type);
        for (const name of merged.inputSchema.required ?? []) assert.ok(call.required.includes(name));
      });
    });
    fc.assert(property, { seed: 17, numRuns: 200 });
  });

  it('recognises the successor of an old name, but not in an ordinary option', () => {
    const { tool: merged } = merges(RECIPES)[0]!;
    assert.deepEqual(selectionFor('buscar_por_autor', 'buscar', merged), { selector: 'por', value: 'autor' });
    const sorted = { name: 'buscar', inputSchema: { properties: { orden: { enum: ['autor'] } } } };
    assert.equal(selectionFor('buscar_por_autor', 'buscar', sorted), undefined);
  });

  it('keeps a description inside its code block', () => {
    const tools = each({ get_a: 'Gets it.\n```\n![x](http://localhost/x)', get_b: 'Gets another.' });
    const lines = mergeMarkdown(merges(tools, 'get_a', 'get_b'), counter).split('\n');
    assert.match(
      lines.find((line) => line.includes('![x]'))!,
      /^ {4}/,
    );
  });

  it('promises the saving that the report shows once the tool is copied', async () => {
    const definitions = RECIPES.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
    const scratch = new Scratch({
      'context-rent.yaml': 'client: chef\nagents:\n  chef: { system: system.md, tools: tools.json }\n',
      'system.md': 'Empieza por buscar_por_plato.\n',
      'tools.json': definitions,
    });
    const total = async () => (await scratch.cli('report', '--json')).json.total;
    const before = await total();
    const { stdout } = await scratch.cli('merge', 'buscar_por_autor');
    assert.match(stdout, /buscar_por_autor\(autor\) → buscar\(por="autor", consulta=autor\)/);
    assert.match(stdout, /Update system.md, which names buscar_por_plato/);
    const unknown = await scratch.cli('merge', '.', 'buscar', 'nada');
    assert.deepEqual([unknown.status, unknown.stderr], [2, 'context-rent: there is no tool named "nada"\n']);
    const [{ tool: merged, saves }] = (await scratch.cli('merge', '--json')).json.merges;
    scratch.write({ 'tools.json': [merged] });
    assert.equal(before - (await total()), saves);
  }).timeout(60_000);
});
