import { isDeepStrictEqual } from 'node:util';
import { sum, unique } from '../../base/collections';
import { asObject, withoutKeys, type JsonObject } from '../../base/values';
import { listOf } from '../../base/wording';
import { DEFINITION_TABLES } from '../../formats/jsonSchema';
import type { ToolDefinition } from '../../formats/toolDefinitions';
import { obstacleOf, traitsOf } from '../../lint/families/traits';
import { languageOf } from '../../lint/language/language';
import { BLANK } from '../../report/finding';
import type { Choice } from '../../report/item';
import type { Counter } from '../../tokens/counter';
import { withNewCalls, type Call } from './calls';
import { mergedDescription } from './description';
import { labelsFor } from './labels';
import { freeName, GENERAL, linkOf, mergedName, selectorValue } from './names';
import { mergedParameters, type Member, type Parameter } from './parameters';

/** One tool that does the work of several. */
export interface Merge {
  readonly server: string;
  readonly tool: ToolDefinition & { readonly description: string };
  readonly selector: string;
  readonly calls: readonly Call[];
  /** The tokens of the definitions, when they are sent in full. */
  readonly before: number;
  readonly after: number;
  readonly saves: number;
  /** What the author should know before copying it. */
  readonly notes: readonly string[];
}

type Tools = readonly [Choice, ...Choice[]];

/** `taken` has the names that the merged tool may not have. */
export function mergeOf(tools: Tools, taken: readonly string[], counter: Counter): Merge | { refusal: string } {
  const refusal = refusalOf(tools);
  if (refusal !== undefined) return { refusal };
  const names = tools.map(({ name }) => name) as [string, ...string[]];
  const base = mergedName(names);
  const name = freeName(base, taken);
  const members = membersOf(tools, base);
  const labels = labelsFor(languageOf(tools.map(({ description }) => description).join(' ')));
  const parameters = mergedParameters(members, labels);
  const parameterNames = parameters.map((it) => it.name);
  const selector = freeName(linkOf(names, base) ?? labels.kind, parameterNames);
  const calls = members.map((member) => callOf(member, name, selector, parameters));
  const [{ group, sentName, outputSchema }] = tools;
  const hasOneOutput = tools.every((it) => isDeepStrictEqual(it.outputSchema, outputSchema));
  const tool = {
    name,
    description: withNewCalls(mergedDescription(members, selector), calls),
    inputSchema: schemaOf(tools, members, selector, parameters),
    ...(hasOneOutput && outputSchema && { outputSchema }),
  };
  const before = sum(tools.map((it) => counter.tool({ ...it, name: it.sentName, inputSchema: it.inputSchema ?? {} })));
  const after = counter.tool({ ...tool, name: sentName.replace(names[0], () => name) });
  const notes = [
    effectNote(members),
    after >= before && 'It saves nothing.',
    tool.description.startsWith(BLANK) && `Replace ${BLANK} with a sentence that says what the choices have in common.`,
    !hasOneOutput && 'Their output schemas differ, so the merged tool declares none.',
  ].filter((note) => note !== false);
  return { server: group, tool, selector, calls, before, after, saves: before - after, notes };
}

function refusalOf(tools: Tools): string | undefined {
  const blocked = tools.find((tool) => obstacleOf(tool) !== undefined);
  if (blocked) return `${blocked.subject} ${obstacleOf(blocked) ?? ''}`;
  const entries = tools.flatMap(({ inputSchema }) => [inputSchema?.$defs, inputSchema?.definitions]);
  const known = new Map<string, unknown>();
  for (const [name, schema] of entries.flatMap((it) => Object.entries(asObject(it)))) {
    if (known.has(name) && !isDeepStrictEqual(known.get(name), schema))
      return `their schemas define "${name}" in different ways`;
    known.set(name, schema);
  }
  return undefined;
}

/** The general tool comes first, since the others' parameters take its names. */
function membersOf(tools: Tools, base: string): [Member, ...Member[]] {
  const values: string[] = [];
  return tools
    .toSorted((a, b) => Number(b.name === base) - Number(a.name === base))
    .map((tool) => {
      const short = selectorValue(tool.name, base);
      const value = freeName(values.includes(short) ? tool.name : short, values);
      values.push(value);
      return { traits: traitsOf(tool), value };
    }) as [Member, ...Member[]];
}

function callOf(member: Member, to: string, selector: string, parameters: readonly Parameter[]): Call {
  const uses = parameters.flatMap(({ name, uses }) =>
    uses.filter((use) => use.member === member).map((use) => ({ ...use, newName: name })),
  );
  return {
    subject: member.traits.tool.subject,
    from: member.traits.tool.name,
    to,
    selector,
    value: member.value,
    parameters: Object.fromEntries(uses.map(({ name, newName }) => [name, newName])),
    required: uses.filter(({ isRequired }) => isRequired).map(({ newName }) => newName),
  };
}

function schemaOf(tools: Tools, members: readonly Member[], selector: string, all: readonly Parameter[]): JsonObject {
  const schemas = tools.map(({ inputSchema = {} }) => inputSchema);
  const agreed = Object.entries(withoutKeys(schemas[0] ?? {}, ['properties', 'required'])).filter(([key, value]) =>
    schemas.every((schema) => isDeepStrictEqual(schema[key], value)),
  );
  const definitions = DEFINITION_TABLES.filter((key) => schemas.some((schema) => key in schema)).map(
    (key) => [key, Object.fromEntries(schemas.flatMap((it) => Object.entries(asObject(it[key]))))] as const,
  );
  const values = members.map(({ value }) => value);
  // With a default, the general tool's calls stay as they are.
  const hasDefault = values[0] === GENERAL;
  const required = [...(hasDefault ? [] : [selector]), ...all.filter((it) => it.isRequired).map(({ name }) => name)];
  return {
    type: 'object',
    properties: {
      [selector]: { type: 'string', enum: values, ...(hasDefault && { default: GENERAL }) },
      ...Object.fromEntries(all.map(({ name, schema }) => [name, schema])),
    },
    ...(required.length > 0 && { required }),
    ...Object.fromEntries([...agreed, ...definitions]),
  };
}

function effectNote(members: readonly Member[]): string | false {
  const effects = unique(members.map(({ traits }) => traits.effect));
  const worst = effects.includes('destroys') ? 'destroys' : 'other';
  const names = members.filter(({ traits }) => traits.effect === worst).map(({ traits }) => traits.tool.name);
  return (
    effects.length > 1 &&
    `${listOf(names)} may ${worst === 'destroys' ? 'delete' : 'change'} data. Whoever allows the merged tool allows that too.`
  );
}
