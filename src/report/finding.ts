import type { Edit } from '../formats/edits';
import type { Location } from '../formats/text';
import { ruleOf, type RuleId, type Severity } from './rules';

/** With a server's name, stands in for a file path in the locations of that server's catalog document. */
export const CATALOG_PREFIX = 'catalog:';

export interface Fix {
  readonly title: string;
  readonly edits: readonly Edit[];
  /** `lint --fix` applies it: it loses nothing and needs no judgement. */
  readonly safe?: boolean;
  /** Text in the result that the user will want to refine; the editor selects it. */
  readonly refine?: string;
}

export interface Finding {
  readonly rule: RuleId;
  readonly severity: Severity;
  readonly message: string;
  readonly subjects: readonly string[];
  readonly source?: Location;
  readonly related?: readonly { readonly message: string; readonly source: Location }[];
  /** Text that the client never reads; the editor dims it. */
  readonly unread?: Location;
  readonly fixes?: readonly Fix[];
}

export type NewFinding = Omit<Finding, 'severity'> & { readonly severity?: Severity };

export function findingOf({ rule, severity = ruleOf(rule).severity, ...rest }: NewFinding): Finding {
  return { rule, severity, ...rest };
}

export interface ReportedFinding extends Finding {
  /** Unique in its report, and the same after the message or the line has changed. */
  readonly id: string;
}

export function withIds(findings: readonly Finding[]): ReportedFinding[] {
  const counts = new Map<string, number>();
  return findings.map((finding) => {
    const key = `${finding.rule}:${finding.subjects.slice(0, 2).sort().join()}`;
    const count = (counts.get(key) ?? 0) + 1;
    counts.set(key, count);
    return { id: count === 1 ? key : `${key}#${count}`, ...finding };
  });
}
