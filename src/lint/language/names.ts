import type { Choice } from '../../report/item';

const WORD = /[\p{sc=Latin}\d_](?:[\p{sc=Latin}\d_-]|[.:](?=\w))*/gu;
const QUOTED = /[`"“«「]([^`"”»」]{1,80})[`"”»」]/g;
const GOES_ON = /^(?:[\p{sc=Latin}\d_]|[-.:]\w)/u;
const WENT_BEFORE = /(?:[\p{sc=Latin}\d_]|\w-)$/u;
const MARK_BEFORE = /(?:[`"'“«「@$]|(?:^|\s)\/|\b(?:tool|skill|agent|herramienta|ferramenta|outil) |[ぁ-鿿가-힣] ?)$/;
const MARK_AFTER = /^(?:\(\)| (?:tool|skill|agent|subagent|server|instead)\b| ?[ぁ-鿿가-힣])/;
const VERB_BEFORE =
  /\b(?:use|prefer|call|see|try|than|over|unlike|instead of|alias (?:for|of)|usa|usar|utiliza|utilisez|verwende) $/;
const PHRASE_ENDS = /^(?:\W*$|[,;)]| (?:for|when|if|to|over|rather|para|pour|fur)\b)/;

/** Whether a name could not be mistaken for a word of the sentence around it. */
export function isIdentifier(name: string): boolean {
  return /^[\w.:-]+$/.test(name) && /[a-z\d][_.:-]+[a-z\d]/i.test(name);
}

/** Everything in a clause that could be a name. */
export function possibleNames(clause: string): string[] {
  const words = clause.match(WORD) ?? [];
  return [...new Set([...words, ...Array.from(clause.matchAll(QUOTED), (match) => match[1] ?? '')])];
}

/** Where a folded clause uses a folded name as a name, or -1. An ordinary word needs quotes or wording that shows it. */
export function indexOfName(clause: string, name: string): number {
  if (name === '') return -1;
  for (let at = clause.indexOf(name); at >= 0; at = clause.indexOf(name, at + 1)) {
    const before = clause.slice(Math.max(0, at - 20), at);
    const after = clause.slice(at + name.length, at + name.length + 20);
    if (WENT_BEFORE.test(before) || GOES_ON.test(after)) continue;
    if (isIdentifier(name) || MARK_BEFORE.test(before) || MARK_AFTER.test(after)) return at;
    if (VERB_BEFORE.test(before) && PHRASE_ENDS.test(after)) return at;
    if (/[Ͱ-๿] $/.test(before)) return at;
  }
  return -1;
}

/** How a sentence that we write refers to a choice, so that it cannot be taken for its namesake. */
export function referenceTo(choice: Choice, beside: Choice): string {
  const name = writable(choice.sentName);
  const shown = isIdentifier(name) ? name : `"${name}"`;
  return choice.sentName === beside.sentName || choice.sentName === beside.name
    ? `${shown} (${writable(choice.group === beside.group ? choice.kind : choice.group)})`
    : shown;
}

/** Without what would end a line, a sentence or a quotation, or start an escape. */
export function writable(name: string): string {
  return name.replace(/(?:[\\`"{}。！？；：;\s\p{Cc}]|[.!?:]["')\]*]{0,4}(?=\s|$))+/gu, ' ').trim();
}
