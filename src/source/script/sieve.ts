import { memoByObject } from '../../base/memo';
import type { TextFile } from '../../files/tree';
import type { Modules } from '../frame';
import { isAmongTools } from './context';
import { importedFile } from './imports';

const SPEAKS_OF_TOOLS =
  /(?<!dev)tool(?!bar|tip)|input_?schema|\bparameters["']?\s*[:,=(}]|\.describe\(|McpServer|FastMCP/i;
const MAKES_TOOLS = /tool(?!bar|tip)\w{0,30}[(<]|class \w{0,40}tool|input_?schema/i;
const IMPORT = /\b(?:from|require\()\s*["']([^"'\n]+)/g;
const PASSED_ON = /\bexport\s*(?:\*|\{[^{}]*\})\s*from\s*["']([^"'\n]+)/g;

const summaryOf = memoByObject(({ text }: TextFile) => ({
  makesTools: MAKES_TOOLS.test(text),
  passedOn: specifiersIn(text, PASSED_ON),
}));

function specifiersIn(text: string, pattern: RegExp): string[] {
  return Array.from(text.matchAll(pattern), ([, specifier = '']) => specifier);
}

/** Forms and routes have descriptions too. A file that says no more makes a tool only through an imported helper. */
export function mayHoldTools(file: TextFile, modules: Modules): boolean {
  const seen = new Set([file]);
  const leadsToTools = (importer: TextFile, specifier: string): boolean => {
    const other = importedFile(specifier, { file: importer, modules });
    if (!other || seen.has(other)) return false;
    seen.add(other);
    return summaryOf(other).makesTools || summaryOf(other).passedOn.some((next) => leadsToTools(other, next));
  };
  if (SPEAKS_OF_TOOLS.test(file.text) || isAmongTools(file)) return true;
  return specifiersIn(file.text, IMPORT).some((specifier) => leadsToTools(file, specifier));
}
