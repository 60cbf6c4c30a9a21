import * as v from 'valibot';
import type { Analysis } from '../../analysis/analysis';
import { StoredFile } from '../models/storedFile';
import { identifiersOf, keyOf } from './definition';
import type { Part } from './parts';

const memberSchema = v.object({
  subject: v.string(),
  name: v.string(),
  sentName: v.string(),
  group: v.string(),
  kind: v.string(),
  key: v.string(),
  /** What a sentence about it may quote. */
  identifiers: v.array(v.string()),
  isShared: v.boolean(),
  /** It may be judged here, and is not just context. */
  isOwn: v.boolean(),
});
const schema = v.object({
  version: v.literal(1),
  parts: v.array(v.object({ id: v.string(), members: v.array(memberSchema) })),
});

/** All that it takes to store a reply to a part. */
export type AskedPart = v.InferOutput<typeof schema>['parts'][number];
export type Member = AskedPart['members'][number];

/** The latest questions. A reply may come when other files are open, or to a process that sees other items. */
export const ASKED = new StoredFile({ name: '', cache: 'questions', schema, empty: { version: 1, parts: [] } });

export function askedPart({ sharing }: Analysis, { id, members, own }: Part): AskedPart {
  const memberOf = (choice: Part['members'][number]): Member => {
    const { subject, name, sentName, group, kind } = choice;
    const [key, identifiers] = [keyOf(choice), identifiersOf(choice)];
    const isShared = sharing.ofChoice(choice) === 'shared';
    return { subject, name, sentName, group, kind, key, identifiers, isShared, isOwn: own.has(choice) };
  };
  return { id, members: members.map(memberOf) };
}
