import * as vscode from 'vscode';
import { appendSentence } from '../../formats/stringSite';
import { replaceSpans } from '../../formats/text';
import { BLANK, type Blank } from '../../report/finding';
import { applyChanges } from '../edits/applyChanges';
import type { Budget } from '../budget';
import { labelText, pickOne, t } from '../messages';

/** The words are asked for in a box, since only then can they be quoted as the file needs. */
export async function fillBlank(budget: Budget, { site, sentences, room }: Blank): Promise<vscode.TextDocument[]> {
  // The sentence brings its own full stop.
  const finished = (typed: string): string[] =>
    sentences
      .map((sentence) => sentence.replace(BLANK, () => typed.trim().replace(/[.。]$/, '')))
      .filter(({ length }) => length <= room);
  const typed = await vscode.window.showInputBox({
    title: labelText(sentences[0] ?? ''),
    prompt: t('Type the case that goes in the blank.'),
    ignoreFocusOut: true,
    validateInput: (text) => (finished(text).length > 0 ? undefined : t('The description would be too long.')),
  });
  if (!typed?.trim()) return [];
  const picked = await pickOne(finished(typed), String, {
    title: t('Which sentence should be added?'),
    ignoreFocusOut: true,
  });
  if (!picked) return [];
  const { path, text: before } = site.file;
  const replacements = [appendSentence(site, picked)];
  return applyChanges(budget, [{ path, before, after: replaceSpans(before, replacements), replacements }]);
}
