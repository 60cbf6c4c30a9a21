import { memoByObject } from '../../../base/memo';
import type { JsonObject } from '../../../base/values';
import type { Choice, Load } from '../../../report/item';
import type { SentTool } from '../../../tokens/counter';
import type { LintInput } from '../../input';
import { toolsOf } from './faults';

/** A tool as its author wrote it, and as the model's API gets it. */
export interface Sent {
  readonly choice: Choice;
  readonly schema: JsonObject;
  readonly sent: SentTool;
  sentWith(schema: JsonObject): SentTool;
  /** Absent for a tool that no client is known to send. It is then taken as it is written. */
  readonly load?: Load;
}

export function hasWholeSchema({ choice }: Sent): boolean {
  return choice.inputSchema !== undefined && !choice.unread?.includes('parameters');
}

export const sentToolsOf = memoByObject((input: LintInput): Sent[] =>
  toolsOf(input).map((choice) => {
    const { subject, name, description, inputSchema: schema = {} } = choice;
    const item = input.delivery?.items?.get(subject);
    const sent = item?.tool ?? { name, description, inputSchema: schema };
    const sentWith = (inputSchema: JsonObject): SentTool => item?.toolWith?.(inputSchema) ?? { ...sent, inputSchema };
    return { choice, schema, sent, sentWith, load: item?.load };
  }),
);
