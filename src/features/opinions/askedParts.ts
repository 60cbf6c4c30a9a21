import { join } from 'node:path';
import * as v from 'valibot';
import type { Analysis } from '../../analysis/analysis';
import { InputError } from '../../base/errors';
import { fingerprint } from '../../base/hash';
import { Disk } from '../../files/disk';
import { cacheFolder, caseless } from '../../files/host';
import { writePrivateJson } from '../../files/write';
import { readStored } from '../../formats/validate';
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
const askedSchema = v.object({
  version: v.literal(1),
  parts: v.array(v.object({ id: v.string(), members: v.array(memberSchema) })),
});

/** All that it takes to store a reply to a part. */
export type AskedPart = v.InferOutput<typeof askedSchema>['parts'][number];
export type Member = AskedPart['members'][number];

export function askedPart({ sharing }: Analysis, { id, members, own }: Part): AskedPart {
  return {
    id,
    members: members.map((choice) => {
      const { subject, name, sentName, group, kind } = choice;
      const [isShared, isOwn] = [sharing.ofChoice(choice) === 'shared', own.has(choice)];
      return {
        subject,
        name,
        sentName,
        group,
        kind,
        key: keyOf(choice),
        identifiers: identifiersOf(choice),
        isShared,
        isOwn,
      };
    }),
  };
}

/** A reply may come when other files are open, or to another process, which then sees other items than were asked about. */
export function rememberAsked(analysis: Analysis, parts: readonly AskedPart[]): void {
  try {
    writePrivateJson(pathOf(analysis), { version: 1, parts });
  } catch (error) {
    // An agent's sandbox may forbid it. A reply is then matched with the items in sight alone.
    if (!(error instanceof InputError)) throw error;
  }
}

/** The project's latest questions. A corrupt cache reads as empty. */
export function lastAsked(analysis: Analysis): AskedPart[] {
  try {
    return readStored(new Disk().view(), pathOf(analysis), askedSchema)?.parts ?? [];
  } catch (error) {
    if (error instanceof InputError) return [];
    throw error;
  }
}

function pathOf({ place: { host }, project }: Analysis): string {
  return join(cacheFolder(host), 'questions', `${fingerprint(caseless(host, project.path))}.json`);
}
