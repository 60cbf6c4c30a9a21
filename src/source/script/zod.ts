import * as z from 'zod/v4';
import * as zod3 from 'zod/v3';
import { zodToJsonSchema } from 'zod-to-json-schema';
import { asObject, isObject, withoutKeys, type JsonObject } from '../../base/values';

/** How an SDK turns a schema into JSON. `closed` forbids further properties, as most model SDKs do. */
export interface Conversion {
  readonly io?: 'input' | 'output';
  readonly target?: 'draft-7' | 'draft-2020-12';
  readonly closed?: boolean;
  readonly inlined?: boolean;
}

/** Listed one by one, since a file must reach nothing else, and the bundle needs nothing else. */
const MAKERS = {
  any: z.any, array: z.array, base64: z.base64, bigint: z.bigint, boolean: z.boolean, date: z.date,
  discriminatedUnion: z.discriminatedUnion, email: z.email, enum: z.enum, guid: z.guid, int: z.int, int32: z.int32,
  intersection: z.intersection, ipv4: z.ipv4, literal: z.literal, looseObject: z.looseObject,
  nativeEnum: z.nativeEnum, never: z.never, null: z.null, nullable: z.nullable, nullish: z.nullish, number: z.number,
  object: z.object, optional: z.optional, partialRecord: z.partialRecord, record: z.record,
  strictObject: z.strictObject, string: z.string, stringbool: z.stringbool, tuple: z.tuple, undefined: z.undefined,
  union: z.union, unknown: z.unknown, url: z.url, uuid: z.uuid, void: z.void,
}; // prettier-ignore
const MEMBERS = new Set(
  `and array base64 catch catchall cuid cuid2 date datetime default describe duration element email endsWith enum
  exclude extend extract finite gt gte includes int ip keyof length loose lt lte max merge meta min multipleOf negative
  nonempty nonnegative nonpositive nullable nullish omit optional options or partial passthrough pick pipe positive
  prefault readonly regex removeDefault required rest safe safeExtend shape startsWith step strict strip time ulid
  unwrap url uuid`.split(/\s+/),
);

export function isZodSchema(value: unknown): boolean {
  return value instanceof z.ZodType || value instanceof zod3.ZodType;
}

/** The real library, so that limits, formats and references come out as they do for the project. */
export class Zod {
  constructor(private readonly major: 3 | 4) {}

  /** `undefined` where the library has no such function, or refuses the arguments. */
  make(name: string, args: readonly unknown[]): unknown {
    return Object.hasOwn(MAKERS, name) ? attempt(this.major === 3 ? zod3 : MAKERS, name, args) : undefined;
  }

  member(owner: unknown, name: string, args: readonly unknown[]): unknown {
    if (!isZodSchema(owner)) return isObject(owner) && Object.hasOwn(owner, name) ? owner[name] : undefined;
    // An id would stay in the library's registry for good.
    const passed = name === 'meta' ? [withoutKeys(asObject(args[0]), ['id'])] : args;
    return MEMBERS.has(name) ? attempt(owner as object, name, passed) : undefined;
  }

  toJson(schema: unknown, { io = 'input', target = 'draft-7', closed, inlined }: Conversion): JsonObject | undefined {
    const convert = (): unknown =>
      this.major === 3
        ? zodToJsonSchema(schema as never, { pipeStrategy: 'input', $refStrategy: inlined ? 'none' : 'root' })
        : z.toJSONSchema(schema as z.ZodType, {
            io,
            target,
            unrepresentable: 'any',
            override: ({ jsonSchema }) => {
              if (closed && jsonSchema.type === 'object') jsonSchema.additionalProperties ??= false;
            },
          });
    const json = attempt({ convert }, 'convert', []);
    return json === undefined ? undefined : asObject(JSON.parse(JSON.stringify(json)));
  }
}

function attempt(owner: object, name: string, args: readonly unknown[]): unknown {
  try {
    const member: unknown = Reflect.get(owner, name);
    return typeof member === 'function' ? Reflect.apply(member, owner, args) : member;
  } catch {
    return undefined;
  }
}
