import * as vscode from 'vscode';
import { logFailure } from '../messages';
import type { Parts } from '../commands';

/**
 * Keeps the prompt limits of the editor's chat models at hand. Listing them asks the user nothing, but it wakes their
 * extensions and can be slow. So it starts only after a figure is shown for an agent that runs those models.
 */
export function registerModelLimits({ budget, settings, own }: Parts): void {
  let reads = 0;
  const read = async (): Promise<void> => {
    const turn = ++reads;
    const models = (await vscode.lm.selectChatModels())
      .filter(({ maxInputTokens }) => maxInputTokens > 0)
      .map(({ id, family, vendor, maxInputTokens }) => ({ id, family, vendor, maxInputTokens }));
    if (turn !== reads || JSON.stringify(models) === JSON.stringify(settings.chatModels ?? [])) return;
    settings.chatModels = models;
    await budget.refresh();
  };
  const update = (): void => void read().catch(logFailure);
  budget.onDidChange(({ snapshot }) => {
    // Some forks of VS Code have no language-model API.
    if (reads > 0 || !snapshot?.usesEditorModels || !vscode.lm?.onDidChangeChatModels) return;
    own(vscode.lm.onDidChangeChatModels(update));
    update();
  });
}
