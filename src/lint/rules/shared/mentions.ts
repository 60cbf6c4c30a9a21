import { memoByText } from '../../../base/memo';
import { wordSet, wordsOf } from './words';

/** A name that a text treats as a tool's. */
export interface Mention {
  readonly name: string;
  readonly start: number;
  /** `qualified` names its server, `labelled` is called a tool, and `used` follows a word such as "call". */
  readonly evidence: 'qualified' | 'labelled' | 'used';
}

const MOST_MENTIONS = 200;
/** Words joined by underscores, hyphens or capitals, and no part of a path, a member, a pattern or an assignment. */
const NAME = /(?<![\w./\\$@<{:-])[a-z][a-z0-9]{0,30}(?:[_-]{1,2}[a-zA-Z0-9]|[A-Z])[\w-]{0,100}(?![\w/*=<{-]|\.\w)/g;
const LABEL_BEFORE = /\b(?:(?:the|MCP) tool|herramienta) [`'"*]{0,3}$/i;
const LABEL_AFTER = /^[`'"*]{0,3} (?:MCP )?tool\b(?! (?:call|result|param|name|type|output))/i;
const USE_BEFORE = /\b(?:use|using|call|calling|prefer|invoke|try|see|usa|utiliza|llama a) (?:the )?[`'"*]{0,3}$/i;
const OTHER_AFTER =
  /^\(|^ -|^[`'"*]{0,3} (?:param|arg|option|field|flag|propert|value|mode|function|method|helper|hook|command|script|file|skill|agent|subagent|variable|action|operation|key|endpoint|package|librar|CLI)/i;
const DOUBT =
  /\b(?:not|never|no|don['’]t|if|e\.g|example|such as|like|removed|renamed|formerly|deprecated|available|si|ejemplo)\b/i;
const VERBS = wordSet(
  'get list read search find fetch query lookup create add update edit set write delete remove send run start stop cancel resolve check buscar crear listar obtener',
);

export const mentionsIn = memoByText((text): Mention[] => {
  const mentions: Mention[] = [];
  // Blanking keeps the offsets.
  const prose = text
    .split('```')
    .map((part, index) => (index % 2 === 0 ? part : ' '.repeat(part.length)))
    .join('   ');
  for (const { 0: name, index: start } of prose.matchAll(NAME)) {
    const after = prose.slice(start + name.length, start + name.length + 30);
    const evidence = evidenceOf(name, prose.slice(Math.max(0, start - 50), start), after);
    if (evidence && mentions.push({ name, start, evidence }) === MOST_MENTIONS) break;
  }
  return mentions;
});

function isDoubted(before: string): boolean {
  return DOUBT.test(before.split(/\n|(?<!e\.g)\. /).at(-1) ?? '');
}

function evidenceOf(name: string, before: string, after: string): Mention['evidence'] | undefined {
  if (name.startsWith('mcp__')) return /^mcp__.+__.*[^_-]$/.test(name) && !isDoubted(before) ? 'qualified' : undefined;
  const isLabelled = LABEL_BEFORE.test(before) || LABEL_AFTER.test(after);
  if (!isLabelled && !USE_BEFORE.test(before)) return undefined;
  if (isDoubted(before) || OTHER_AFTER.test(after)) return undefined;
  const hasVerb = wordsOf(name).some((word) => VERBS.has(word));
  // "A read-only tool" and "the pre-commit tool" name none.
  if (isLabelled && name.includes('_')) return 'labelled';
  return hasVerb && (name.includes('_') || /[`'"]$/.test(before)) ? 'used' : undefined;
}
