import * as vscode from 'vscode';
import { appendSentence } from '../../formats/stringSite';
import { replaceSpans } from '../../formats/text';
import { BLANK, type Blank } from '../../report/finding';
import { applyChanges } from '../edits/applyChanges';
import type { Budget } from '../budget';
import { labelText } from '../commands';

/** The words are asked for in a box, since only then can they be quoted as the file needs. */
export async function fillBlank(budget: Budget, { site, sentences, room }: Blank): Promise<vscode.TextDocument[]> {
  const { t } = vscode.l10n;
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
  const items = finished(typed).map((sentence) => ({ label: labelText(sentence), sentence }));
  const picked =
    items.length > 1
      ? await vscode.window.showQuickPick(items, { title: t('Which sentence should be added?'), ignoreFocusOut: true })
      : items[0];
  if (!picked) return [];
  const { path, text: before } = site.file;
  const replacements = [appendSentence(site, picked.sentence)];
  return applyChanges(budget, [{ path, before, after: replaceSpans(before, replacements), replacements }]);
}
