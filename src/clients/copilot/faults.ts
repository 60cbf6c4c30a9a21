import type { TextFile } from '../../files/tree';
import { parseFrontMatter } from '../../formats/frontMatter';
import { locate } from '../../formats/text';
import type { ItemKind } from '../../report/item';
import { addUnsentFile } from '../shared/instructions';
import { Scan } from '../shared/scan';

export type FieldTypes = Readonly<Record<string, 'string' | 'boolean'>>;

/** One known field of the wrong type loses the whole file. Unknown fields do no harm. */
export function typeFault(file: TextFile, types: FieldTypes): string | undefined {
  const { strict } = parseFrontMatter(file);
  const wrong = Object.entries(types).find(([key, type]) => key in strict && typeof strict[key] !== type);
  return wrong && `its "${wrong[0]}" is not ${wrong[1] === 'string' ? 'text' : 'true or false'}`;
}

/** For the files that Copilot skips unless they are valid UTF-8. A skipped one becomes an item and a finding. */
export function acceptsEncoding(scan: Scan, file: TextFile, kind?: ItemKind): boolean {
  if (file.validUtf8) return true;
  const { name } = addUnsentFile(scan, file, 'never', 'It is not saved as UTF-8.', kind);
  const message = `${scan.clientLabel} leaves out ${name}. Save it as UTF-8.`;
  scan.reportOn('wrong-encoding', name, locate(file), message);
  return false;
}
