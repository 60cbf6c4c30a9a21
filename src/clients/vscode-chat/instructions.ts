import { dirname, join, sep } from 'node:path';
import { unique } from '../../base/collections';
import { asString, asStrings } from '../../base/values';
import type { TextFile } from '../../files/tree';
import type { Edit } from '../../formats/edits';
import { locate, restOfLine } from '../../formats/text';
import type { Size } from '../../tokens/counter';
import { addIndexedFile, addSentFile, addUnsentFile, reportLinkAsText, spellingsOf } from '../shared/instructions';
import { fieldOf, isMarkdown } from '../shared/listed';
import type { Scan } from '../shared/scan';
import { inFolders } from '../shared/settings';
import { tagged, textField } from './listings';
import type { Settings } from './settings';

const EVERY_FILE = ['**', '**/*', '*'];
/** The fixed sentences above the index of rules. */
const INDEX_TEXT: Size = [237, 179, 159];

export function scanInstructions(scan: Scan, settings: Settings): void {
  const { host, sentPath } = scan.context;
  const inRoots = (...names: string[]): string[] => inFolders(settings.roots, names);
  const pathsBySetting = {
    'github.copilot.chat.codeGeneration.useInstructionFiles': [
      ...inRoots('.github/copilot-instructions.md'),
      join(host.home, '.copilot', 'copilot-instructions.md'),
    ],
    'chat.useAgentsMdFile': inRoots('AGENTS.md'),
    'chat.useClaudeMdFile': [
      ...inRoots('CLAUDE.md', 'CLAUDE.local.md', '.claude/CLAUDE.md'),
      join(host.home, '.claude', 'CLAUDE.md'),
    ],
  };
  const sent = new Set<string>();
  const send = (file: TextFile, kind: 'instruction' | 'rule', indexTokens = 0): void => {
    const text = file.text.trim();
    const wrapperTokens = indexTokens + scan.count(`<attachment filePath="${sentPath(file.path)}">\n</attachment>\n`);
    if (text === '' || sent.has(text))
      addUnsentFile(scan, file, 'never', text === '' ? 'It is empty.' : 'The same text is already sent.', kind);
    else addSentFile(scan, file, { kind, text, wrapperTokens });
    sent.add(text);
    reportLinkAsText(scan, file);
  };

  for (const [setting, paths] of Object.entries(pathsBySetting)) {
    for (const file of scan.readAll(unique(paths).flatMap((path) => spellingsOf(scan, path)))) {
      if (settings.isOn(setting)) send(file, 'instruction');
      else addUnsentFile(scan, file, 'never', `Turned off with ${setting}.`);
    }
  }
  const ofAttached: string[] = [];
  for (const file of ruleFiles(scan, settings)) {
    const isClaudeRule = isClaudeRules(dirname(file.path));
    const patterns = asStrings(
      (file.bom ? undefined : isClaudeRule ? fieldOf(file, 'paths') : applyToOf(scan, file)) ??
        (isClaudeRule ? '**' : []),
    )
      .flatMap((entry) => entry.split(','))
      .map((pattern) => pattern.trim());
    const description = textField(file, 'description') ?? '';
    const tokens = scan.count(
      tagged('instruction', { file: sentPath(file.path), description, applyTo: patterns.join(', ') }),
    );
    const isAttached = settings.isOn('chat.includeApplyingInstructions');
    if (isAttached && patterns.some((pattern) => EVERY_FILE.includes(pattern))) {
      send(file, 'rule', tokens);
      ofAttached.push(description);
    } else {
      const load = patterns.length > 0 ? 'conditional' : 'on-demand';
      const reason = 'Only an index entry is sent.';
      addIndexedFile(scan, file, { kind: 'rule', load, reason, tokens, text: description });
    }
  }
  const rules = scan.items.filter(({ kind }) => kind === 'rule');
  if (rules.length === 0) return;
  scan.add({
    kind: 'wrapper',
    name: 'Index of rules',
    scope: rules.some(({ scope }) => scope === 'project') ? 'project' : 'user',
    load: 'always',
    tokens: scan.size(INDEX_TEXT),
    text: ofAttached.join('\n'),
    reason: 'The directions above the list of rules.',
  });
}

/** VS Code reads `applyTo` only as a string. */
function applyToOf(scan: Scan, file: TextFile): string | undefined {
  const written = fieldOf(file, 'applyTo');
  if (!Array.isArray(written) || written.length === 0) return asString(written);
  const name = scan.nameOf(file.path);
  const value = asStrings(written).join(', ');
  const start = Math.max(0, file.text.search(/^applyTo\b/m));
  const message = `${scan.clientLabel} ignores an applyTo that is a list, so ${name} is not attached to the files that it names.`;
  const edits: Edit[] = [{ type: 'set-front-matter', path: file.path, keys: ['applyTo'], value }];
  const fix = { title: 'Write applyTo as one string', edits };
  return void scan.reportOn('rejected', name, locate(file, restOfLine(file.text, start)), message, [fix]);
}

function isClaudeRules(folder: string): boolean {
  return `${folder}${sep}`.includes(join(sep, '.claude', 'rules', sep));
}

function ruleFiles(scan: Scan, settings: Settings): TextFile[] {
  const defaults = ['.github/instructions', '.claude/rules', '~/.copilot/instructions', '~/.claude/rules'];
  return [...settings.folders('chat.instructionsFilesLocations', defaults), settings.profile.prompts].flatMap(
    (folder) =>
      scan.readFolder(folder, (name) => (isClaudeRules(folder) ? isMarkdown(name) : name.endsWith('.instructions.md'))),
  );
}
