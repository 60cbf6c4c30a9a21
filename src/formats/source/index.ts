import { memoByObject } from '../../base/memo';
import { withinLimits } from '../../base/timeLimit';
import type { TextFile } from '../../files/tree';
import { isSourceFile } from './languages';
import { sourceTools, type SourceTool } from './tools';

export type { SourceTool };

const TOOL_WORDS = /tool|input_?schema|parameters/i;

/**
 * The tools that a file defines, read without running it; `undefined` past the parsing limits.
 * One whose name or description is computed is left out.
 */
export const toolsInSource = memoByObject(async (file: TextFile): Promise<readonly SourceTool[] | undefined> => {
  if (!isSourceFile(file.path) || !TOOL_WORDS.test(file.text)) return [];
  const { findTools } = /\.py$/i.test(file.path) ? await import('./pythonTools') : await import('./scriptTools');
  return withinLimits(file.text, () => sourceTools(file, findTools(file)));
});
