import { AsyncLocalStorage } from 'node:async_hooks';
import * as vscode from 'vscode';
import { InputError } from '../../base/errors';
import { isLocalFile } from '../documents';
import type { Heading, Way } from '../worker/moveService';
import { labelText, pickOne, t } from '../messages';
import { codeActionOf, commandOf, registerCommands, runCommand, type Parts } from '../commands';

export function registerSectionMoves(parts: Parts): void {
  const provider: vscode.CodeActionProvider = {
    async provideCodeActions({ uri }, { start }) {
      if (!parts.budget.state.snapshot?.hasConfig) return [];
      const ways = await parts.core.moves.ways({ path: uri.fsPath, line: start.line + 1 });
      return ways.map((way) => codeActionOf(commandOf(way.title, 'moveSection', way)));
    },
  };
  const kinds = { providedCodeActionKinds: [vscode.CodeActionKind.RefactorExtract] };
  parts.own(
    vscode.languages.registerCodeActionsProvider({ scheme: 'file', pattern: '**/*.{md,mdc}' }, provider, kinds),
  );
  registerCommands(parts, { moveSection });
}

/** True once the section is moved. */
async function moveSection(parts: Parts, given?: Way): Promise<boolean> {
  const { budget, core } = parts;
  await budget.current();
  const way = given ?? (await pickWay(parts));
  if (!way) return false;
  // The editor calls a box's check from outside the command, so each is bound to the command's folder.
  const box = { title: labelText(way.title), ignoreFocusOut: true };
  const name = await vscode.window.showInputBox({
    ...box,
    prompt: way.isSkill ? t('Name the skill.') : t('Name the new file, without its extension.'),
    value: way.name,
    validateInput: AsyncLocalStorage.bind((text: string) => core.moves.problem(way, { name: text.trim() })),
  });
  if (name === undefined) return false;
  const trigger = await vscode.window.showInputBox({
    ...box,
    prompt: t('Say in one sentence when this text is needed. The agent decides by it whether to load the text.'),
    value: way.trigger,
    validateInput: AsyncLocalStorage.bind((text: string) => core.moves.problem(way, { trigger: text })),
  });
  if (trigger === undefined) return false;
  await budget.current();
  const move = await core.moves.move(way, { name: name.trim(), trigger: trigger.trim() });
  await runCommand('applyFix', move);
  return true;
}

async function pickWay(parts: Parts): Promise<Way | undefined> {
  const heading = await pickHeading(parts);
  if (!heading) return undefined;
  const ways = await parts.core.moves.ways(heading);
  if (ways.length === 0)
    throw new InputError(
      t(
        'This section cannot be moved whole: it is empty, generated or tied to the text around it, or no folder can take it.',
      ),
    );
  return pickOne(ways, ({ title }) => title, { title: t('Where to?') });
}

/** The section at the cursor comes first. */
async function pickHeading({ core }: Parts): Promise<Heading | undefined> {
  const editor = vscode.window.activeTextEditor;
  const cursor =
    editor && isLocalFile(editor.document) && /\.mdc?$/i.test(editor.document.fileName)
      ? { path: editor.document.fileName, line: editor.selection.active.line + 1 }
      : undefined;
  const sections = await core.moves.sections(cursor);
  if (sections.length === 0) throw new InputError(t('No instruction file of this project has a section to move.'));
  const items = sections.map(({ title, file, heading }) => ({
    label: labelText(title),
    description: labelText(`${file}:${heading.line}`),
    heading,
  }));
  return (await vscode.window.showQuickPick(items, { title: t('Move which section?'), matchOnDescription: true }))
    ?.heading;
}
