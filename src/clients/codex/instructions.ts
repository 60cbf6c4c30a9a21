import { basename, join } from 'node:path';
import { sum, unique } from '../../base/collections';
import { asNumber, asStrings } from '../../base/values';
import { formatCount } from '../../base/wording';
import { withBom, type TextFile } from '../../files/tree';
import { locate } from '../../formats/text';
import type { Fix } from '../../report/finding';
import type { ScannedItem } from '../../report/item';
import type { Size } from '../../tokens/counter';
import {
  addInstructionsHeader,
  addSentFile,
  addUnsentFile,
  reportCut,
  reportHidden,
  reportLinkAsText,
  trimmed,
} from '../shared/instructions';
import type { Scan } from '../shared/scan';
import type { Config } from './config';

const NAMES = ['AGENTS.override.md', 'AGENTS.md'];
const FALLBACKS = 'project_doc_fallback_filenames';
const LIMIT = 'project_doc_max_bytes';
const DEFAULT_LIMIT = 32_768;
/** A raised limit is a multiple of this, which leaves some room to edit. */
const LIMIT_STEP = 8192;
const HEADING: Size = [24, 20, 14];
const SEPARATOR: Size = [8, 7, 5];

export function scanInstructions(scan: Scan, config: Config): void {
  const global = scanGlobalFile(scan, config);
  const names = unique([...NAMES, ...asStrings(config.value(FALLBACKS)).map((name) => name.trim())]).filter(Boolean);
  const folders = config.projectFolders.map((folder) => ({ folder, files: filesIn(scan, folder, names) }));
  const chosen = folders.flatMap(({ files }) => files.slice(0, 1));
  const sent = spendLimit(scan, config, chosen);
  for (const { folder, files } of folders) addPassedOver(scan, config, folder, files);
  const path = sent.length > 0 ? scan.count(` for ${scan.context.sentPath(scan.context.cwd)}`) : 0;
  const separator = global.length > 0 && sent.length > 0 ? scan.size(SEPARATOR) : 0;
  addInstructionsHeader(scan, scan.size(HEADING) + path + separator, [...global, ...sent]);
  reportRepeats(scan, [...global, ...sent]);
}

function filesIn(scan: Scan, folder: string, names: readonly string[]): TextFile[] {
  const paths = names.map((name) => join(folder, name));
  return scan.readAll(paths.filter((path) => scan.context.tree.kind(path) === 'file'));
}

function isBlank(file: TextFile): boolean {
  return trimmed(withBom(file)) === '';
}

/** Here, unlike in a project, an empty override gives way. The limit does not apply. */
function scanGlobalFile(scan: Scan, config: Config): ScannedItem[] {
  const [file, hidden] = filesIn(scan, config.home, NAMES).filter((candidate) => !isBlank(candidate));
  if (!file) return [];
  if (hidden) addUnsentFile(scan, hidden, 'never', `Hidden by ${scan.nameOf(file.path)}.`);
  return [addSentFile(scan, file, { text: trimmed(withBom(file)) })];
}

/** One allowance of bytes is spent from the root down, so the nearest file loses. */
function spendLimit(scan: Scan, config: Config, files: readonly TextFile[]): ScannedItem[] {
  const limit = asNumber(config.value(LIMIT)) ?? DEFAULT_LIMIT;
  const needed = sum(files.filter((file) => !isBlank(file)).map(({ bytes }) => bytes));
  const raised = Math.ceil(needed / LIMIT_STEP) * LIMIT_STEP;
  const fixes: Fix[] = [{ title: `Raise ${LIMIT} to ${formatCount(raised)}`, edits: config.edit([LIMIT], raised) }];
  const allowance = `the first ${formatCount(limit)} bytes of the project's instructions`;
  const allOff = config.isUntrusted
    ? 'The folder is marked as untrusted.'
    : limit <= 0 && `Turned off with ${LIMIT} = 0.`;
  let left = limit;
  return files.flatMap((file) => {
    const reason = allOff || (isBlank(file) && 'It is empty.');
    if (reason) {
      addUnsentFile(scan, file, 'never', reason);
      return [];
    }
    const [name, taken] = [scan.nameOf(file.path), Math.min(left, file.bytes)];
    left -= taken;
    if (taken === 0) {
      const why = `it takes ${allowance}, and the files above this one use them up`;
      addUnsentFile(scan, file, 'never', `Codex does not reach it: ${why}.`);
      const message = `Codex reads none of ${name} (${formatCount(file.bytes)} bytes): ${why}.`;
      reportCut(scan, file, { start: 0, end: file.text.length }, { message, fixes });
      return [];
    }
    reportLinkAsText(scan, file);
    if (taken === file.bytes) return addSentFile(scan, file, { text: withBom(file) });
    const text = firstBytes(file, taken);
    const unread = { start: Math.max(0, text.replace(/\ufffd$/, '').length - Number(file.bom)), end: file.text.length };
    const { line } = locate(file, unread);
    const message = `Codex stops reading ${name} in line ${line}: it takes ${allowance}, so ${formatCount(file.bytes - taken)} bytes of this file are never sent.`;
    reportCut(scan, file, unread, { message, fixes });
    return addSentFile(scan, file, { text, reason: `Cut in line ${line} by ${LIMIT}.` });
  });
}

/** A character that the cut splits is sent as U+FFFD. */
function firstBytes(file: TextFile, count: number): string {
  const text = withBom(file);
  if (file.validUtf8) return Buffer.from(text).toString('utf8', 0, count);
  // Each replacement character stands for one byte of the file.
  return text.slice(0, Buffer.from(text.replaceAll('\ufffd', '?')).toString('utf8', 0, count).length);
}

/** Codex takes one file from a folder. */
function addPassedOver(scan: Scan, config: Config, folder: string, [winner, ...losers]: readonly TextFile[]): void {
  if (winner) {
    for (const file of losers) {
      addUnsentFile(scan, file, 'never', `Hidden by ${scan.nameOf(winner.path)}.`);
      if (isBlank(winner)) reportHidden(scan, file, `the empty ${basename(winner.path)} beside it takes its place.`);
    }
    return;
  }
  const lookalikes = scan.context.tree.list(folder).filter((name) => /^(agents|claude)\.md$/i.test(name));
  for (const file of filesIn(scan, folder, lookalikes)) {
    const name = basename(file.path);
    addUnsentFile(scan, file, 'never', `Codex looks for AGENTS.md, and ${FALLBACKS} does not name this file.`);
    if (config.isUntrusted) continue;
    const edits = config.edit([FALLBACKS], [...asStrings(config.value(FALLBACKS)), name]);
    reportHidden(scan, file, 'it looks for AGENTS.md.', [{ title: `Add ${name} to ${FALLBACKS}`, edits }]);
  }
}

/** Codex sends a file once for each folder that links to it or holds a copy. */
function reportRepeats(scan: Scan, items: readonly ScannedItem[]): void {
  for (const item of items) {
    const first = items.find(({ text }) => text?.trim() === item.text?.trim());
    if (!first || first === item) continue;
    const message = `Codex sends the same text twice, as ${first.name} and as ${item.name}.`;
    scan.report({ rule: 'sent-twice', message, subjects: [item.name, first.name], source: item.source });
  }
}
