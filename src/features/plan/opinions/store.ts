import * as v from 'valibot';
import { plainLine } from '../../models/replyText';
import { StoredFile } from '../../models/storedFile';
import { judgeSchema } from '../../opinions/store';
import { quotable } from '../moves/names';

const LONGEST_TRIGGER = 400;

// The file is committed, so what it gives to an edit is checked as a reply is.

export const nameSchema = v.pipe(v.string(), v.maxLength(64), v.regex(/^[a-z\d]+(-[a-z\d]+)*$/));

/** Loses the marks of imports, links, commands and variables. One that names an address or a file to load is refused. */
export const triggerSchema = v.pipe(
  v.string(),
  v.transform((text) =>
    quotable(plainLine(text))
      .replace(/[$\\{}]/g, '')
      .replace(/^[^\p{L}\p{N}¿¡]+/u, ''),
  ),
  v.maxLength(LONGEST_TRIGGER),
  v.check((text) => /\p{L}/u.test(text) && !/:\/\/|\bwww\.|#\w+:/.test(text), 'is not one plain sentence'),
);

/** Inside the project, narrower than all of it, and safe in a list that commas divide. */
export const globSchema = v.pipe(
  v.string(),
  v.maxLength(200),
  v.regex(/^(?![/-]|.*\.\.|[*/.]*$)[\p{L}\p{N}_.*/@+-]+$/u),
);

const countSchema = v.pipe(v.number(), v.integer(), v.minValue(0));

const moveSchema = v.object({
  /** For whoever reads the diff. */
  subject: v.string(),
  name: v.optional(nameSchema),
  trigger: triggerSchema,
  reference: v.optional(v.boolean()),
  paths: v.optional(v.array(globSchema)),
  /** Neighbours, each with the lines that stay, counted from 0 at its heading, and the lengths of those that are cut short. */
  sections: v.pipe(
    v.array(
      v.object({
        key: v.string(),
        keep: v.array(countSchema),
        openings: v.optional(v.array(v.tuple([countSchema, countSchema]))),
      }),
    ),
    v.minLength(1),
  ),
  judge: judgeSchema,
});

const storeSchema = v.object({
  version: v.literal(1),
  moves: v.array(moveSchema),
  /** By the key of a section's own text. One without a judge is what the plan leaves behind. */
  stays: v.array(v.object({ subject: v.string(), key: v.string(), judge: v.optional(judgeSchema) })),
});

export type Move = v.InferOutput<typeof moveSchema>;
export type Store = v.InferOutput<typeof storeSchema>;

export const PLAN_OPINIONS = new StoredFile<Store>({
  name: '.context-rent/plan-opinions.json',
  cache: 'opinions',
  schema: storeSchema,
  empty: { version: 1, moves: [], stays: [] },
});
