import { propertiesOf } from '../../formats/jsonSchema';
import type { SentTool } from '../../tokens/counter';

const READS =
  /(^|_)(read|view|open|cat|leer|abrir|ler|lire|lesen?)(_|$)|(get|load|fetch)_(text_)?file(_contents?)?$|editor$/;
const PATH = /^(file_?|relative_?)?paths?$|^file(_?name)?$|^(ruta|archivo|caminho|chemin|pfad|datei)$/;
const SHELL = /^(bash|shell|terminal|(run|exec|execute)_(shell|bash|(shell_)?command))$/;

/** Whether a tool opens a file by its path, or runs a shell that can. */
export function readsFiles({ name, inputSchema }: SentTool): boolean {
  const words = name.replace(/([a-z])([A-Z])|[-.]/g, '$1_$2').toLowerCase();
  const takesPath = propertiesOf(inputSchema).some(([key]) => PATH.test(key.toLowerCase()));
  return SHELL.test(words) || (takesPath && READS.test(words));
}
