import { unique } from '../base/collections';
import { listOf } from '../base/wording';
import type { Edit } from '../formats/edits';
import type { StringSite } from '../formats/stringSite';
import type { Location } from '../formats/text';
import { ruleOf, type RuleId, type Severity } from './rules';

/** With a server's name, stands in for a file path in the locations of that server's catalog document. */
export const CATALOG_PREFIX = 'catalog:';

/** What the author has yet to fill in. It needs no escape in any syntax. */
export const BLANK = '____';

export function hasBlank(text: string): boolean {
  return /(?<!\w)_{4}(?!\w)/.test(text);
}

export interface Fix {
  readonly title: string;
  readonly edits: readonly Edit[];
  /** `lint --fix` applies it: it loses nothing and needs no judgement. */
  readonly safe?: boolean;
  /** Tokens that it takes off the tools' full cost, which a total shows only for tools that are sent up front. */
  readonly saves?: number;
  /** The blank in the result, for the user to fill in. */
  readonly refine?: string;
  /** What the editor asks about, in place of writing that blank. */
  readonly blank?: () => Blank;
}

export interface Blank {
  readonly site: StringSite;
  /** Each has the blank. The likeliest is first. */
  readonly sentences: readonly string[];
  /** The most characters that the finished sentence may have. */
  readonly room: number;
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
  /** For an overlap that was read from the definitions. */
  readonly likeness?: { readonly isSure: boolean; readonly reason: string };
  /** The model whose stored verdict this is. */
  readonly judge?: string;
  /** The tokens that acting on it would take off the tools' full cost. */
  readonly saves?: number;
  /** Plain lines for the maintainers of someone else's server. All findings that it sums up have the same. */
  readonly bugReport?: string;
  readonly fixes?: readonly Fix[];
}

/** The sentence that ends a message, or nothing where no model was asked. */
export function judgedBy(judges: readonly (string | undefined)[]): string {
  const names = judges.filter((judge) => judge !== undefined);
  return names.length > 0
    ? ` Judged ${names.length < judges.length ? 'in part ' : ''}by ${listOf(unique(names))}.`
    : '';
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
