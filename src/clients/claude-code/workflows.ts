import { join } from 'node:path';
import { fileOfText } from '../../files/tree';
import { unescaped } from '../../source/texts';
import type { Scan } from '../shared/scan';
import { markdownAt, projectFolders } from './folders';
import { pluginPaths, type Plugin } from './plugins';
import type { Settings } from './settings';
import type { Skill } from './skillFiles';

const LITERAL = /'(?:[^'\\]|\\[^])*'|"(?:[^"\\]|\\[^])*"|`(?:[^`\\]|\\[^])*`/g;
/** The fields stand at the top of the script. */
const MOST_META = 20_000;

/** A workflow is a script, which is listed among the skills by the literal that it exports as `meta`. */
export function findWorkflows(scan: Scan, settings: Settings, plugins: readonly Plugin[]): Skill[] {
  if (settings.removed.includes('Workflow')) return [];
  const at = (path: string, plugin?: string): Skill[] =>
    markdownAt(scan, path, (name) => name.endsWith('.js')).flatMap((script) => {
      const start = script.text.search(/^export\s+const\s+meta\b/m);
      const meta = start < 0 ? '' : script.text.slice(start, start + MOST_META);
      const [name, description] = [textIn(meta, 'name'), textIn(meta, 'description')];
      if (!name || !description) return [];
      const fields = { description, when_to_use: textIn(meta, 'whenToUse') };
      const file = fileOfText(script.path, '');
      return { kind: 'command', name: plugin ? `${plugin}:${name}` : name, plugin, file, fields } as const;
    });
  return [
    ...plugins.flatMap((plugin) => pluginPaths(plugin, 'workflows').flatMap((path) => at(path, plugin.name))),
    ...[...projectFolders(scan, 'workflows'), join(settings.folder, 'workflows')].flatMap((path) => at(path)),
  ];
}

function textIn(meta: string, key: string): string | undefined {
  const field = new RegExp(`[{,\\n][ \\t]*["']?${key}["']?\\s*:\\s*((?:(?:${LITERAL.source})[\\s+]*)+)`);
  const literals = field.exec(meta)?.[1]?.match(LITERAL);
  return literals?.map((literal) => unescaped(literal.slice(1, -1), 'drop')).join('');
}
