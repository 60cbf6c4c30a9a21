import { groupBy, unique, uniqueBy } from '../../base/collections';
import { listOf } from '../../base/wording';
import { stemOf } from '../../files/paths';
import type { TextFile } from '../../files/tree';
import type { SourceTool, SourceTools } from '../../source';
import { isSourceFile } from '../../source/languages';
import { locate, type Location } from '../../formats/text';
import { didYouMean, nearestName } from '../../project/nearest';
import type { ScannedItem } from '../../report/item';
import type { Scan } from '../shared/scan';
import { addTool } from '../shared/servers';
import { addUnknown, type Entry } from './entries';

const UNREAD = 'unread:';

type ToolInFile = SourceTool & { readonly file: TextFile };

/** Whether a row stands for the unread parts of tools whose names are known. */
export function isRestOfTools({ id }: ScannedItem): boolean {
  return id.startsWith(`server:${UNREAD}`);
}

/** At its description, or else at its name. */
export function locateTool({ site, nameSpan }: SourceTool): Location {
  return site ? locate(site.file, site.span) : locate(nameSpan.file, nameSpan);
}

/** A tool that several files yield stays with the one that names it. */
export function distinctTools<T extends ToolInFile>(tools: readonly T[]): T[] {
  const copies = groupBy(tools, ({ nameSpan, definition }) =>
    [nameSpan.file.path, nameSpan.start, definition.name].join(),
  );
  return [...copies.values()].map(
    (all) => all.find(({ file, nameSpan }) => file.path === nameSpan.file.path) ?? all[0],
  );
}

/** A gate would not see such an entry grow at all, so it fails unless the project says why it may pass. */
function addUncounted(scan: Scan, entry: Entry, file: TextFile, why: string): void {
  if (entry.isExcused) return addUnknown(scan, entry.key, entry.written, locate(file), why);
  addUnknown(
    scan,
    entry.key,
    entry.written,
    entry.source,
    `${why}. List a file that holds it, or add this entry to "unmeasured"`,
  );
}

export function addConstant(scan: Scan, entry: Entry, file: TextFile): void {
  const { sourceReader, tree } = scan.context;
  const { constant = '', written } = entry;
  const text = sourceReader.constant(file, constant, tree);
  if (text && (!text.partial || text.value.trim() !== '')) {
    const name = `${scan.nameOf(file.path)}#${constant}`;
    const source = locate(text.span.file, text.span);
    // It has no `file`, since that would offer the code to the plan as Markdown.
    scan.add({ kind: 'instruction', name, load: 'always', tokens: scan.count(text.value), text: text.value, source });
    if (text.partial) addUnknown(scan, 'system', `The rest of ${name}`, source, 'part of it is only known at run time');
    return;
  }
  const words = new Set(file.text.match(/[\p{L}\p{N}_$]+/gu));
  if (words.has(constant)) return addUncounted(scan, entry, file, 'its text cannot be read without running the code');
  const why = `${scan.nameOf(file.path)} has no constant named "${constant}"`;
  addUnknown(scan, 'system', written, entry.source, why);
  const message = `${why}.${didYouMean(nearestName(constant, words))}`;
  scan.report({ rule: 'broken-file', message, subjects: [written], source: entry.source });
}

export function addToolsInCode(
  scan: Scan,
  entries: readonly { readonly entry: Entry; readonly files: readonly TextFile[] }[],
): void {
  const { sourceReader, tree } = scan.context;
  const code = unique(entries.flatMap((entry) => entry.files)).filter(({ path }) => isSourceFile(path));
  const results = sourceReader.toolsTogether(code, tree);
  const files = code.map((file, index) => ({ file, found: results[index] }));
  const variables = new Set(results.flatMap((found) => found?.tools.map(({ variable }) => variable) ?? []));
  // A file that only gives their names to the tools of others has done its part.
  const givesNothing = ({ tools, keys = [] }: SourceTools): boolean =>
    tools.length === 0 && !keys.some((key) => key.variables.some((variable) => variables.has(variable)));
  const empty = new Set(files.filter(({ found }) => found && givesNothing(found)).map(({ file }) => file));
  for (const { entry, files: own } of entries) {
    if (own[0] && own.every((file) => empty.has(file)))
      addUncounted(scan, entry, own[0], 'no tool can be read from it without running the code');
  }
  for (const { file, found } of files) {
    if (!found) scan.refuse(locate(file), 'cannot be counted: it is too large or too deeply nested to parse');
  }
  const tools = distinctTools(
    files.flatMap(({ file, found }) => found?.tools.map((tool) => ({ ...tool, file })) ?? []),
  );
  for (const [path, own] of groupBy(tools, ({ file }) => file.path)) {
    for (const tool of own) addToolInCode(scan, tool);
    addUnreadParts(scan, scan.nameOf(path), own);
  }
  const paths = code.map(({ path }) => path);
  const gaps = files
    .flatMap(({ found }) => found?.gaps ?? [])
    .filter((gap) => sourceReader.remains(gap, paths, tree))
    .map((gap) => ({ ...gap, source: locate(gap.file, gap) }));
  for (const [path, own] of groupBy(gaps, ({ source }) => source.path)) {
    const reasons = uniqueBy(own, ({ source }) => source.line).map(({ source, why }) => `line ${source.line} ${why}`);
    addUnknown(scan, 'tools', `More tools in ${scan.nameOf(path)}`, own[0].source, reasons.join('; '));
  }
}

/** It has no switch: taking a tool out of code is the author's job. */
function addToolInCode(scan: Scan, tool: ToolInFile): void {
  const { definition, file, site, unread, schemaSpan: schemaSite } = tool;
  const origin = { server: stemOf(file.path), source: locateTool(tool), site, unread, schemaSite, isForeign: false };
  addTool(scan, origin, definition, { sent: definition });
}

function addUnreadParts(scan: Scan, name: string, tools: readonly SourceTool[]): void {
  const first = tools.find(({ unread }) => unread.length > 0);
  if (!first) return;
  const parts = (['description', 'parameters'] as const).flatMap((part) => {
    const names = tools.filter(({ unread }) => unread.includes(part)).map(({ definition }) => definition.name);
    return names.length > 0 ? `the ${part} of ${listOf(names)}` : [];
  });
  const why = `only running the code shows all of ${parts.join(', and ')}`;
  addUnknown(scan, 'tools', `The rest of ${name}`, locateTool(first), why, UNREAD + name);
}
