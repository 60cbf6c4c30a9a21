import type { Model } from '../../tokens/models';

/** Tokens of the fixed text around the user's content. Gemini CLI runs only Google's models, so one figure is enough. */
export const WRAPPER = {
  contextFile: 11,
  imported: 12,
  flatFile: 9,
  importOutside: 8,
  importCircular: 4,
  importMissing: 15,
  importUnreadable: 15,
  personal: 200,
  /** Its labels, and a rule that the prompt gains. */
  memory: 101,
  section: 12,
  treeHeader: 13,
  tree: 14,
  treeLegend: 27,
  serverInstructions: 31,
  waitParameter: 43,
} as const;

/** The system prompt never has two blank lines in a row. */
export function inSystemPrompt(text: string): string {
  return text.replace(/\n{3,}/g, '\n\n');
}

export function hasOlderPrompt(model: Model): boolean {
  return model.id.startsWith('gemini-2');
}
