import type { TextFile } from '../../files/tree';
import { parseFrontMatter } from '../../formats/frontMatter';

export type FieldTypes = Readonly<Record<string, 'string' | 'boolean'>>;

/** One known field of the wrong type loses the whole file. Unknown fields do no harm. */
export function typeFault(file: TextFile, types: FieldTypes): string | undefined {
  const { strict } = parseFrontMatter(file);
  const wrong = Object.entries(types).find(([key, type]) => key in strict && typeof strict[key] !== type);
  return wrong && `its "${wrong[0]}" is not ${wrong[1] === 'string' ? 'text' : 'true or false'}`;
}
