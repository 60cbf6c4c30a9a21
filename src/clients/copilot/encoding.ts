import type { TextFile } from '../../files/tree';
import { locate } from '../../formats/text';
import type { ItemKind } from '../../report/item';
import { addUnsentFile } from '../shared/instructions';
import type { Scan } from '../shared/scan';

/** For the files that Copilot skips unless they are valid UTF-8. A skipped one becomes an item and a finding. */
export function acceptsEncoding(scan: Scan, file: TextFile, kind?: ItemKind): boolean {
  if (file.validUtf8) return true;
  const { name } = addUnsentFile(scan, file, 'never', 'It is not saved as UTF-8.', kind);
  const message = `${scan.clientLabel} leaves out ${name}. Save it as UTF-8.`;
  scan.report({ rule: 'wrong-encoding', message, subjects: [name], source: locate(file) });
  return false;
}
