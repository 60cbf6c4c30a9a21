import { join } from 'node:path';
import { asArray, asObject, asString, valueAt } from '../../base/values';
import { resolveWritten, stemOf } from '../../files/paths';
import { locateKey } from '../../formats/document';
import { locate } from '../../formats/text';
import type { Size } from '../../tokens/counter';
import type { BuiltIn } from '../shared/builtIn';
import { addSentFile, addUnsentFile, reportCut } from '../shared/instructions';
import { isYes } from '../shared/listed';
import type { Scan } from '../shared/scan';
import { markdownAt, projectFolders } from './folders';
import { claudeFrontMatter } from './frontMatter';
import { instructionText } from './markdown';
import { pluginPaths, type Plugin } from './plugins';
import { projectSlug, type Settings } from './settings';
import { repositoryOf } from './worktree';

const MEMORY_WRAPPER: Size = [74, 57, 48];
const MEMORY_CUT_WARNING: Size = [70, 53, 48];
/** The warning quotes this much of the first line that was cut. */
const MEMORY_QUOTE = 80;
export const MEMORY_LINES = 200;
const MEMORY_CHARACTERS = 25_000;

export function scanMemory(scan: Scan, settings: Settings, builtIn: BuiltIn): void {
  const { cwd, host, sentPath } = scan.context;
  const chosen = asString(settings.user.autoMemoryDirectory);
  const folder = chosen
    ? resolveWritten(chosen, cwd, host.home)
    : join(settings.folder, 'projects', projectSlug(repositoryOf(scan.context)), 'memory');
  const stored = scan.read(join(folder, 'MEMORY.md'));
  // The client drops NUL characters here, so the ASCII part of UTF-16 comes through.
  const file = stored?.text.includes('\0') ? { ...stored, text: stored.text.replaceAll('\0', '') } : stored;
  if (!settings.isOn('autoMemoryEnabled', 'CLAUDE_CODE_DISABLE_AUTO_MEMORY')) {
    if (!settings.speaker) builtIn.apply('noMemory');
    if (file) addUnsentFile(scan, file, 'never', 'Auto memory is off.', 'memory');
    return;
  }
  const whole = file && instructionText(file).text;
  if (!file || !whole) return;
  let kept = whole.split('\n', MEMORY_LINES).join('\n');
  if (kept.length > MEMORY_CHARACTERS)
    kept = kept.slice(0, Math.max(0, kept.lastIndexOf('\n', MEMORY_CHARACTERS)) || MEMORY_CHARACTERS);
  const isCut = kept.length < whole.length;
  const wrapperTokens =
    scan.size(MEMORY_WRAPPER) + scan.count(sentPath(file.path)) + (isCut ? scan.size(MEMORY_CUT_WARNING) : 0);
  const quote = /\S.*/.exec(whole.slice(kept.length))?.[0].slice(0, MEMORY_QUOTE);
  const text = `> ${kept.replaceAll('\n', '\n> ')}${quote ? `\n${quote}` : ''}`;
  addSentFile(scan, file, { kind: 'memory', text, wrapperTokens });
  const end = file.text.trimEnd().length;
  const message = `Claude Code reads only the first ${MEMORY_LINES} lines or 25,000 characters of its memory.`;
  if (isCut) reportCut(scan, file, { start: Math.max(0, end - (whole.length - kept.length) + 1), end }, { message });
}

export function scanOutputStyle(scan: Scan, settings: Settings, builtIn: BuiltIn, plugins: readonly Plugin[]): void {
  const chosen = asString(settings.value('outputStyle')) ?? 'default';
  const folders = [
    ...[...projectFolders(scan, 'output-styles'), join(settings.folder, 'output-styles')].map((path) => ({
      path,
      prefix: '',
    })),
    ...plugins.flatMap((plugin) =>
      pluginPaths(plugin, 'outputStyles', 'output-styles').map((path) => ({ path, prefix: `${plugin.name}:` })),
    ),
  ];
  let isFound = false;
  for (const { path, prefix } of folders) {
    for (const file of markdownAt(scan, path)) {
      const { fields = {}, body } = claudeFrontMatter(file);
      const name = prefix + (asString(fields.name) ?? stemOf(file.path));
      if (name !== chosen || isFound) {
        addUnsentFile(scan, file, 'never', 'It is not the chosen output style.', 'output-style');
        continue;
      }
      isFound = true;
      const wrapperTokens = builtIn.tokensOf('outputStyle') + 2 * (scan.count(name) - 1);
      addSentFile(scan, file, { kind: 'output-style', text: body.trim(), wrapperTokens });
      const withoutCoding = builtIn.variant('outputStyleWithoutCoding').text - builtIn.variant('outputStyle').text;
      if (!settings.speaker && !isYes(fields['keep-coding-instructions']))
        builtIn.apply({ text: withoutCoding, tools: {} });
    }
  }
  if (!isFound) builtIn.apply(`style${chosen}`);
}

/** What a hook prints at the start is sent, and cannot be known without running it. */
export function scanHooks(scan: Scan, settings: Settings, plugins: readonly Plugin[]): void {
  if (settings.value('disableAllHooks') === true) return;
  const ofPlugins = plugins.flatMap(({ folder, manifest }) => [
    manifest,
    scan.readJson(join(folder, 'hooks', 'hooks.json'), 'json', 'which then runs none of its hooks'),
  ]);
  const keys = ['hooks', 'SessionStart'];
  for (const document of [...settings.documents, ...ofPlugins]) {
    const runsAtStart = asArray(valueAt(document?.value, keys)).some((group) =>
      /^$|\*|startup/.test(asString(asObject(group).matcher) ?? ''),
    );
    if (!document || !runsAtStart) continue;
    const reason = 'Not measured: what it prints is sent, and only running it would tell.';
    scan.add({
      kind: 'hook',
      name: `SessionStart in ${scan.nameOf(locate(document.file).path)}`,
      load: 'always',
      reason,
      tokens: null,
      source: locateKey(document, keys),
    });
  }
}
