import * as vscode from 'vscode';
import { asObject } from '../../base/values';
import { showFailure } from '../messages';

type Receiver = (message: Record<string, unknown>) => Promise<void>;

/** A page of ours that runs its script and loads nothing. */
export function createPanel(
  name: string,
  title: string,
  receive: Receiver,
  preserveFocus = false,
): vscode.WebviewPanel {
  const place = { viewColumn: vscode.ViewColumn.Active, preserveFocus };
  const panel = vscode.window.createWebviewPanel(`contextRent.${name}`, title, place, {
    enableScripts: true,
    enableForms: false,
    enableFindWidget: true,
    localResourceRoots: [],
    // The reader's place and what they unfolded outlast a look at the diff editor.
    retainContextWhenHidden: true,
  });
  return listenTo(panel, receive);
}

export function listenTo(panel: vscode.WebviewPanel, receive: Receiver): vscode.WebviewPanel {
  panel.webview.onDidReceiveMessage((message: unknown) => receive(asObject(message)).catch(showFailure));
  return panel;
}
