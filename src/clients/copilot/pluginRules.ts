import { asPartOf } from '../shared/bundles';
import { bodyOf, fieldOf } from '../shared/documented';
import { addSentFile, addUnsentFile } from '../shared/instructions';
import type { Scan } from '../shared/scan';
import { filesAt, type Plugin } from './pluginParts';

/** A plugin's rules have Cursor's format, not that of a project's. */
export function scanPluginRules(scan: Scan, plugins: readonly Plugin[]): void {
  const wrapperTokens = scan.count('<custom_instruction>\n') + scan.count('</custom_instruction>\n\n');
  for (const { id, rules } of plugins)
    asPartOf(scan, id, () => {
      for (const file of filesAt(scan, rules, (name) => name.endsWith('.mdc')).flatMap((path) => scan.read(path) ?? []))
        if (fieldOf(file, 'alwaysApply') === true && fieldOf(file, 'description'))
          addSentFile(scan, file, { kind: 'rule', text: bodyOf(file), wrapperTokens });
        else
          addUnsentFile(
            scan,
            file,
            'never',
            'A rule of a plugin is sent only with a description and "alwaysApply".',
            'rule',
          );
    });
}
