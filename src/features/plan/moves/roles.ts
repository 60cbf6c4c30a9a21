import { sum } from '../../../base/collections';
import type { TextFile } from '../../../files/tree';
import type { Section } from '../../../formats/markdown';
import { BUILD_COMMAND, CONVENTIONS, DESIGN, ESSENTIAL, EVERY_TASK, OVERVIEW, REFERENCE, ROUTER, TASK } from './cues';
import { isBinding, occasionOf, subsectionsOf, textOf } from './sections';
import { statementsIn, type Statement } from './statements';

/** What a section is to the agent. The first four stay, though a part of `conventions` or `essential` may move. */
export type Role =
  'binding' | 'outline' | 'conventions' | 'essential' | 'task' | 'reference' | 'description' | 'unclear';

export interface Reading {
  readonly role: Role;
  /** Its heading or its opening says so, and not only its shape. */
  readonly isNamed: boolean;
  /** In bytes. */
  readonly size: number;
}

/** A design that takes more than this is past being an outline. */
const LONGEST_OUTLINE = 2500;
const MOST_DIRECTIVES = 0.35;
const LEAST_DESCRIPTION = 1500;
const SHORT_BULLET = 130;
const LEAST_DATA = 0.5;
const LEAST_STEPS = 0.4;
const BYTES_PER_NAME = 250;
const BYTES_PER_BUILD_COMMAND = 700;
/** An entry starts with what it stands for: a name in code, a link or a path. */
const ENTRY = /^\s*[-*+] +(?:\*\*)?(?:`|\[[^ x]|\S*\w[/_.]\w|[^`\n]{0,40}[:：–—-]\**\s*`)/;
const SAMPLE = /^\s*```(?!(?:ba|z|power)?sh|console|te?xt)\w/m;
const LEAST_SAMPLES = 2000;
const LEAST_SAMPLE_SHARE = 0.6;
const TREE = /[├└]─/;
const GUIDANCE = /\.mdc?\b|\bskills?\b/i;
/** Such as "bv — Triage Engine", or one that names a program in code or an MCP server. */
const TOOL = /^(?:[\w.-]+ ){1,3}(?:\([\w-]+\) )?[—–] \S|\bMCP\b|\bCLI\b/;

export function isAboutTool({ title }: Section): boolean {
  return TOOL.test(title);
}

/** An overview of the API or a long one of some other part is not one of the project. */
function isAboutPart(title: string, size: number): boolean {
  const isQualified = /\p{L} overview/iu.test(title) && !/project|repo|product|system|high/i.test(title);
  return REFERENCE.test(title) || /\bAPI\b/.test(title) || (isQualified && size >= LONGEST_OUTLINE);
}

export function sizeOf(statements: readonly Statement[]): number {
  return sum(statements.map(({ size }) => size));
}

/** Judges by shape, which is the same in any language, and by the heading where that is in a known one. */
export function readingOf(file: TextFile, section: Section): Reading {
  const { title } = section;
  const body = { start: section.bodyStart, end: section.end };
  const statements = statementsIn(file, body).filter(({ kind }) => kind !== 'heading' && kind !== 'other');
  const size = sizeOf(statements);
  const share = (test: (statement: Statement) => boolean): number => sizeOf(statements.filter(test)) / (size || 1);
  const isDense = (pattern: RegExp, bytes: number): boolean =>
    (textOf(file, body).match(pattern)?.length ?? 0) * bytes > size;
  const as = (role: Role, isNamed = false): Reading => ({ role, isNamed, size });

  if (isBinding(file, section)) return as('binding', true);
  if (EVERY_TASK.test(`${title}\n${statements[0]?.words.slice(0, 120) ?? ''}`) && !REFERENCE.test(title))
    return as('essential');
  const isJob = TASK.test(title) || /^\W*(?:when (?!to )|\p{L}+ing an? )/iu.test(title);
  if (isJob || (occasionOf(file, section) && !CONVENTIONS.test(title) && !/^\W*develop/i.test(title))) {
    const isShared = /\b(?:build|test|development|commit|git)/i.test(title) && /[&,]| and /.test(title);
    return isShared ? as('essential', true) : as('task', true);
  }
  const isLeaf = subsectionsOf(file, section).length === 0;
  const isNamesDense = isDense(/`[^`\n]+`/g, BYTES_PER_NAME);
  // "Git Worktree Integration" may describe a feature, whatever one of its words suggests.
  const describesPart =
    title.trim().split(/\s+/).length >= (size > LONGEST_OUTLINE * 2 ? 2 : 3) &&
    size >= LEAST_DESCRIPTION &&
    isNamesDense &&
    share(({ kind }) => kind === 'prose') >= LEAST_STEPS &&
    share(({ force }) => force !== undefined) < MOST_DIRECTIVES / 3 &&
    isLeaf;
  if (OVERVIEW.test(title) && !isAboutPart(title, size)) return as('essential', true);
  if (CONVENTIONS.test(title) && !describesPart) return as('conventions', true);
  const routes = share(({ text, kind }) => kind !== 'code' && GUIDANCE.test(text));
  if (ROUTER.test(title) && routes > 0.3) return as('binding', true);
  if (isDense(BUILD_COMMAND, BYTES_PER_BUILD_COMMAND)) return as('essential');
  // Pages of sample code are looked up when such code is written, even under a heading such as "Testing".
  const samples = share(({ text }) => SAMPLE.test(text));
  if (size >= LEAST_SAMPLES && samples >= LEAST_SAMPLE_SHARE && ESSENTIAL.test(title)) return as('reference', true);
  if (ESSENTIAL.test(title) && !/referen/i.test(title) && !describesPart) return as('essential', true);
  const data = share(
    ({ kind, text }) => ['code', 'columns', 'row'].includes(kind) || ENTRY.test(text) || text.includes('```'),
  );
  const isPlainOutline = isLeaf && data < LEAST_DATA && size < LONGEST_OUTLINE * 2;
  if (DESIGN.test(title) && (size < LONGEST_OUTLINE || isPlainOutline)) return as('outline');
  if (share(({ text }) => /^\s*[-*+] \[ \]/.test(text)) > LEAST_DATA && !REFERENCE.test(title))
    return as('conventions');
  const isExample = ({ kind, text }: Statement): boolean =>
    kind === 'code' && !TREE.test(text) && /[✅❌]|\b(?:good|bad|wrong|correct)\b/i.test(text);
  const directives = share((statement) => statement.force !== undefined || isExample(statement));
  // Orders stay behind, so a long section can bear more of them than of advice, which would leave.
  const isLongAccount = size >= LONGEST_OUTLINE && share(({ force }) => force === 'order') > directives * 0.7;
  if (directives > (isAboutTool(section) || REFERENCE.test(title) || isLongAccount ? LEAST_DATA : MOST_DIRECTIVES)) {
    // A numbered list of bold labels is a list of principles, and not of steps.
    const steps = share(
      ({ kind, text, force }) => kind === 'step' && force !== 'order' && !/^\W*\d+\W+\*\*/.test(text),
    );
    return as(steps >= 1 - MOST_DIRECTIVES ? 'task' : 'conventions');
  }
  if (REFERENCE.test(title) || isAboutTool(section)) return as('reference', true);
  if (routes > 0.7 && size < LONGEST_OUTLINE * 2) return as('essential');
  if (share(({ kind }) => kind === 'step') >= LEAST_STEPS) return as('task');
  if (data >= LEAST_DATA) return as('reference');
  // Short bullets are how conventions are written, also in a language whose orders are not known here.
  const bullets = share(({ kind, size, text }) => kind === 'item' && size < SHORT_BULLET && !ENTRY.test(text));
  // Pages on one subject that give few directions are an account of it, whatever their shape.
  const isAccount = size >= LONGEST_OUTLINE * 2 && directives < MOST_DIRECTIVES / 2;
  return as(isAccount || (isNamesDense && bullets < LEAST_DATA) ? 'description' : 'unclear');
}
