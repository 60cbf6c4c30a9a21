import { withinSteps } from '../base/timeLimit';
import type { FileTree, TextFile } from '../files/tree';
import { doubtsIn } from './doubts';
import { Modules, type Language } from './frame';
import { isManifest, isSourceFile } from './languages';
import { manifestTools } from './manifest';
import { namedByKeys } from './toolKeys';
import { sourceTools, type Gap, type SourceTool, type SourceTools } from './tools';
import type { Text } from './values';

export type { SourceTool, SourceTools };

const TOOL_WORDS = /tool|input_?schema|parameters|description|_function|ai_callable|McpServer|FastMCP/i;
const NO_TOOLS: SourceTools = { tools: [], gaps: [] };
const results = new WeakMap<TextFile, Pick<Modules, 'tried'> & { readonly found?: SourceTools }>();

/** Reads code without running it. Imports are followed through `tree`. */
export interface SourceReader {
  /** `undefined` past the parsing limits. */
  tools(file: TextFile, tree: FileTree): SourceTools | undefined;
  /** The same for each of several files, of which one may give its name to a tool in another. */
  toolsTogether(files: readonly TextFile[], tree: FileTree): (SourceTools | undefined)[];
  /** Whether a gap remains when these files are counted together. */
  remains(gap: Gap, counted: readonly string[], tree: FileTree): boolean;
  /** The text that a top-level name stands for. */
  constant(file: TextFile, name: string, tree: FileTree): Text | undefined;
}

/** The parsers are large, so only those for these files are loaded. */
export async function sourceReaderFor(paths: readonly string[]): Promise<SourceReader> {
  const isPython = (path: string): boolean => /\.py$/i.test(path);
  const python = paths.some(isPython) ? (await import('./python')).python : undefined;
  const script = paths.every((path) => isPython(path) || isManifest(path))
    ? undefined
    : (await import('./script')).script;
  const languageOf = ({ path }: TextFile): Language | undefined =>
    isSourceFile(path) && !isManifest(path) ? (isPython(path) ? python : script) : undefined;
  const read = (file: TextFile, tree: FileTree): SourceTools | undefined => {
    if (isManifest(file.path)) return sourceTools(manifestTools(file, tree));
    const language = languageOf(file);
    if (!language || !(TOOL_WORDS.test(file.text) || /tool/i.test(file.path))) return NO_TOOLS;
    const earlier = results.get(file);
    // Asking also lets the editor watch the imported files.
    if (earlier && [...earlier.tried].every(([path, seen]) => tree.read(path) === seen)) return earlier.found;
    let modules = new Modules(tree, language);
    const found = !language.mayHoldTools(file, modules)
      ? NO_TOOLS
      : withinSteps(file.text, () => {
          modules = new Modules(tree, language);
          const frame = modules.open(file);
          const tools = language.findTools(frame);
          return sourceTools(tools, language.findKeys?.(frame), doubtsIn(frame, tools));
        });
    results.set(file, { tried: modules.tried, found });
    return found;
  };
  return {
    tools: (file, tree) => namedByKeys([read(file, tree)])[0],
    toolsTogether: (files, tree) => namedByKeys(files.map((file) => read(file, tree))),
    remains({ into }, counted, tree): boolean {
      if (!into) return true;
      const found = counted.some((path) => tree.realPath(path) === tree.realPath(into.path))
        ? NO_TOOLS
        : read(into, tree);
      return !found || found.tools.length + found.gaps.length > 0;
    },
    constant(file, name, tree): Text | undefined {
      const language = languageOf(file);
      const value =
        language && withinSteps(file.text, () => language.topLevel(name, new Modules(tree, language).open(file)));
      return value?.kind === 'text' ? value : undefined;
    },
  };
}
