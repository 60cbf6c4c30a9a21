import type { Edit } from '../formats/edits';
import type { Location } from '../formats/text';

export const SEVERITIES = ['error', 'warning', 'info', 'hint'] as const;
export type Severity = (typeof SEVERITIES)[number];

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
  readonly rule: string;
  readonly severity: Severity;
  readonly message: string;
  readonly subjects: readonly string[];
  readonly source?: Location;
  readonly related?: readonly { readonly message: string; readonly source: Location }[];
  /** Text that the client never reads; the editor dims it. */
  readonly unread?: Location;
  readonly fixes?: readonly Fix[];
}
