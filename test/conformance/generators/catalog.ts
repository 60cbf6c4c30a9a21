import type { JsonObject } from '../../../src/base/values';
import { json, serving } from '../fixtures/parts';
import type { Draft } from './draft';
import { sentences } from './markdown';

const PARAMETERS: readonly JsonObject[] = [
  { type: 'string' },
  { type: 'string', pattern: '^\\d+$', title: 'Number' },
  { type: 'string', enum: ['open', 'closed'], default: 'open' },
  { type: 'integer', minimum: 1, maximum: 50 },
  { type: 'boolean' },
  { type: 'array', items: { type: 'string', format: 'date' } },
  { type: 'object', properties: { city: { type: 'string' } }, required: ['city'], additionalProperties: false },
  { anyOf: [{ type: 'string' }, { type: 'null' }] },
];

const EXTRAS: readonly JsonObject[] = [
  { title: 'Orders', annotations: { readOnlyHint: true } },
  { _meta: { 'anthropic/alwaysLoad': true } },
  { _meta: { ui: { visibility: ['app'] } } },
];

interface Served {
  /** A name for the server that no other has. */
  readonly name: string;
  /** The arguments for `node`. */
  readonly args: readonly string[];
  readonly tools: readonly string[];
}

/** Writes an MCP catalog, for a client's configuration to point at. With `saysName` the server gives that name itself. */
export function catalog(draft: Draft, saysName = false): Served {
  const { random } = draft;
  const name = draft.unique(random.pick(['orders', 'stock-room', 'help_desk']));
  const tools = draft.several(1, 6, () => draft.unique(random.pick(['find', 'list_open', 'get-one', 'order.read'])));
  const content = {
    ...(saysName && { name }),
    tools: tools.map((tool) => definitionOf(draft, tool)),
    ...(random.chance(0.5) && { instructions: `${described(draft, 'server')}\n\n- ${sentences(draft, 1)}` }),
    ...(random.chance(0.25) && { resources: [] }),
    ...(random.chance(0.25) && { pageSize: 2 }),
  };
  draft.write(`catalogs/${name}.json`, json(content));
  draft.hasServers = true;
  return { name, args: serving(`catalogs/${name}.json`), tools };
}

function described(draft: Draft, kind: string): string {
  const length = draft.random.chance(0.08) ? 70 : 1;
  return `Serves ${draft.marker(kind)}. ${sentences(draft, length)} Ends with ${draft.marker(kind)}.`;
}

function definitionOf(draft: Draft, name: string): JsonObject {
  const { random } = draft;
  const parameters = draft.several(0, 4, (index) => {
    const schema = { ...random.pick(PARAMETERS), description: `The ${draft.marker('parameter')} value.` };
    return [`field_${index}`, schema] as const;
  });
  const required = draft.some(parameters).map(([key]) => key);
  return {
    name,
    ...(random.chance(0.95) && { description: described(draft, 'tool') }),
    inputSchema: {
      type: 'object',
      properties: Object.fromEntries(parameters),
      ...(required.length > 0 && { required }),
    },
    ...(random.chance(0.25) && random.pick(EXTRAS)),
  };
}
