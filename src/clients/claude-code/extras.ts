import { join } from 'node:path';
import { asString, type JsonObject } from '../../base/values';
import { resolveWritten, stemOf } from '../../files/paths';
import type { Size } from '../../tokens/counter';
import type { BuiltIn } from '../shared/builtIn';
import { addSentFile, addUnsentFile, reportCut } from '../shared/instructions';
import { isYes, type Listed } from '../shared/listed';
import type { Scan } from '../shared/scan';
import { markdownAt, projectFolders } from './folders';
import { claudeFrontMatter } from './frontMatter';
import { instructionText } from './markdown';
import { pluginPaths, type Plugin } from './plugins';
import { projectSlug, type Settings } from './settings';
import { repositoryOf } from './worktree';

/** The second mention of the style, which is not sent for one that a plugin imposes. */
const STYLE_REMINDER: Size = [24, 18, 16];
const MEMORY_WRAPPER: Size = [74, 57, 48];
const MEMORY_CUT_WARNING: Size = [70, 53, 48];
/** The warning quotes this much of the first line that was cut. */
const MEMORY_QUOTE = 80;
export const MEMORY_LINES = 200;
const MEMORY_CHARACTERS = 25_000;

const STYLES = 'output-styles';

type OutputStyle = Omit<Listed, 'kind'> & { readonly fields: JsonObject };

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

/** A plugin can impose a style, whichever one the settings choose. */
export function scanOutputStyle(scan: Scan, settings: Settings, builtIn: BuiltIn, plugins: readonly Plugin[]): void {
  const stylesAt = (paths: readonly string[], plugin?: string): OutputStyle[] =>
    paths
      .flatMap((path) => markdownAt(scan, path))
      .map((file) => {
        const { fields = {} } = claudeFrontMatter(file);
        const name = asString(fields.name) ?? stemOf(file.path);
        return { name: plugin ? `${plugin}:${name}` : name, file, fields, plugin };
      });
  const styles = [
    ...stylesAt([settings.managedPath(STYLES), ...projectFolders(scan, STYLES), join(settings.folder, STYLES)]),
    ...plugins.flatMap((plugin) => stylesAt(pluginPaths(plugin, 'outputStyles', STYLES), plugin.name)),
  ];
  const forced = styles.find(({ plugin, fields }) => plugin && isYes(fields['force-for-plugin']));
  const name = forced?.name ?? asString(settings.value('outputStyle')) ?? 'default';
  const chosen = styles.find((style) => style.name === name);
  const mentions = forced ? scan.count(name) - 1 - scan.size(STYLE_REMINDER) : 2 * (scan.count(name) - 1);
  const wrapperTokens = builtIn.tokensOf('outputStyle') + mentions;
  for (const style of styles) {
    const { file, plugin } = style;
    const text = claudeFrontMatter(file).body.trim();
    if (style === chosen) addSentFile(scan, file, { kind: 'output-style', text, wrapperTokens, plugin });
    else addUnsentFile(scan, file, 'never', 'It is not the chosen output style.', 'output-style');
  }
  if (!chosen) builtIn.apply(`style${name}`);
  else if (!settings.speaker && !isYes(chosen.fields['keep-coding-instructions']))
    builtIn.addTokens(builtIn.variant('outputStyleWithoutCoding').text - builtIn.variant('outputStyle').text);
}
