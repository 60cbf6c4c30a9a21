import { isDeepStrictEqual } from 'node:util';
import { groupBy, unique } from '../../base/collections';
import { asArray, asObject, asString, withoutKeys, type JsonObject } from '../../base/values';
import { counterpartOf, isKeyedBy } from '../../lint/families/counterpart';
import type { Traits } from '../../lint/families/traits';
import { wordsOf } from '../../lint/rules/shared/words';
import type { Labels } from './labels';
import { freeName, inStyleOf } from './names';

/** Where only these differ, one parameter serves all, and its description says what holds for each choice. */
const LIMITS = [
  'enum', 'default', 'format', 'pattern', 'minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum',
  'minLength', 'maxLength', 'minItems', 'maxItems', 'examples',
]; // prettier-ignore

export interface Member {
  readonly traits: Traits;
  /** The selector's value for it. */
  readonly value: string;
}

/** One old tool's parameter. */
interface Use {
  readonly member: Member;
  readonly name: string;
  readonly schema: JsonObject;
  readonly isRequired: boolean;
}

export interface Parameter {
  readonly name: string;
  readonly schema: JsonObject;
  readonly isRequired: boolean;
  readonly uses: readonly Use[];
}

/** The union of the members' parameters. Two of one name that take different types stay two. */
export function mergedParameters(members: readonly [Member, ...Member[]], labels: Labels): Parameter[] {
  const [{ traits: anchor }] = members;
  const uses = members.flatMap((member) => {
    const { parameters, required } = member.traits;
    const [ours, theirs] = counterpartOf(anchor, member.traits) ?? [];
    return Object.entries(parameters).map(([name, schema]) => ({
      member,
      name,
      shared: name === theirs ? (ours ?? name) : name,
      schema: asObject(schema),
      isRequired: required.includes(name),
    }));
  });
  const byName = groupBy(uses, ({ shared }) => shared);
  const taken = [...byName.keys()];
  const claim = (wanted: string): string => {
    const name = freeName(wanted, taken);
    taken.push(name);
    return name;
  };
  return [...byName].flatMap(([shared, all]) =>
    byShape(all).map((same, index) => {
      const [{ member }] = same;
      // "author" is no name for what may also be a title.
      const isRenamed = isKeyedBy(anchor, shared) && same.some(({ name }) => name !== shared);
      const name =
        index > 0
          ? claim(inStyleOf(member.traits.tool.name, wordsOf(`${shared} ${member.value}`)).replace(/[.-]/g, '_'))
          : isRenamed
            ? claim(labels.value)
            : shared;
      const isRequired = same.length === members.length && same.every((use) => use.isRequired);
      return { name, uses: same, isRequired, schema: schemaOf(same, isRequired ? '' : scopeOf(same, members, labels)) };
    }),
  );
}

function byShape(uses: readonly Use[]): [Use, ...Use[]][] {
  const shapeOf = ({ schema }: Use): JsonObject => withoutKeys(schema, [...LIMITS, 'description', 'title']);
  const shapes = uses.map(shapeOf);
  return [...groupBy(uses, (use) => shapes.findIndex((shape) => isDeepStrictEqual(shape, shapeOf(use)))).values()];
}

function valuesOf(uses: readonly Use[]): string {
  return uses.map(({ member }) => member.value).join(', ');
}

/** The APIs take no conditions at the top of a schema, so the description says which choices need a parameter. */
function scopeOf(uses: readonly Use[], members: readonly Member[], labels: Labels): string {
  const needing = uses.filter(({ isRequired }) => isRequired);
  const only = uses.length < members.length && needing.length < uses.length ? `${labels.only} ${valuesOf(uses)}.` : '';
  return needing.length > 0 ? `${only} ${labels.required} ${valuesOf(needing)}.`.trim() : only;
}

function schemaOf(uses: readonly [Use, ...Use[]], scope: string): JsonObject {
  const [{ schema: first }] = uses;
  const differing = LIMITS.filter((key) => uses.some(({ schema }) => !isDeepStrictEqual(schema[key], first[key])));
  const limitsOf = ({ schema }: Use): string =>
    differing.flatMap((key) => (key in schema ? `${key}=${JSON.stringify(schema[key])}` : [])).join(' ');
  const textOf = ({ schema }: Use): string => asString(schema.description)?.trim() ?? '';
  const description = [...byChoice(uses, textOf), ...byChoice(uses, limitsOf), scope]
    .filter(Boolean)
    .map((part, at, all) => (at < all.length - 1 && !/[.!?。]$/.test(part) ? `${part}.` : part))
    .join(' ');
  const hasOneTitle = uses.every(({ schema }) => schema.title === first.title);
  const values = uses.every(({ schema }) => 'enum' in schema) && uses.flatMap(({ schema }) => asArray(schema.enum));
  return {
    ...withoutKeys(first, [...differing, 'description', ...(hasOneTitle ? [] : ['title'])]),
    ...(values && { enum: unique(values) }),
    ...(description && { description }),
  };
}

/** Once if it holds for all, and otherwise after the choices that it holds for. */
function byChoice(uses: readonly Use[], textOf: (use: Use) => string): string[] {
  const texts = groupBy(uses, (use) => textOf(use).replace(/\.$/, ''));
  return [...texts.values()].map((same) => {
    const text = textOf(same[0]);
    return text === '' || texts.size === 1 ? text : `${valuesOf(same)}: ${text}`;
  });
}
