/** What the user or their model decided about one section or file. */
export interface Wish {
  /** Such as `AGENTS.md#releases`, or a file's name for all of it. */
  readonly subject: string;
  /** Every task needs its own text. Its subsections may still have wishes of their own. */
  readonly stays?: boolean;
  /** The subjects of the sibling sections right after it that move with it, into one file. */
  readonly with?: readonly string[];
  /** Looked up, and not followed: it goes into a linked file and not a skill. */
  readonly isReference?: boolean;
  /** Nobody has chosen it yet. The plan lists it for its size, or maps it as an index. */
  readonly isOffer?: boolean;
  /** For an index, the offset at which its entries begin. */
  readonly indexStart?: number;
  readonly name?: string;
  /** One sentence that says when the text is needed. */
  readonly trigger?: string;
  /** The globs that it is about, which make it a scoped rule where the agent has those. */
  readonly paths?: readonly string[];
  /** Lines of the file, counted from 1, whose statements stay. Absent, the standing orders are found by their wording. */
  readonly keep?: readonly number[];
  /** Long rules of which only the opening stays: each with its line, and how many characters of that line. */
  readonly openings?: readonly (readonly [line: number, length: number])[];
}
