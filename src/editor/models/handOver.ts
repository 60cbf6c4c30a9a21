import * as vscode from 'vscode';
import { requireTrust, t } from '../messages';
import type { Parts } from '../commands';

const OPEN_CHAT = 'workbench.action.chat.open';

interface Job {
  /** The whole text, for the clipboard. */
  readonly job: string;
  /** The same without workspace text, for a first prompt. */
  readonly prompt: string;
}

/**
 * Gives a job to the user's own agent: in a terminal, in the editor's chat or through the clipboard.
 * `jobFor` is given the shell word that runs our command line. The result is absent if it or the user declines.
 */
export async function handOver<T extends Job>(
  { budget, context, core }: Parts,
  title: string,
  jobFor: (command: string) => Promise<T | undefined>,
): Promise<T | undefined> {
  requireTrust();
  const { folder, snapshot } = await budget.current();
  const cwd = vscode.Uri.joinPath(folder.uri, snapshot.summary.start ?? '');
  const job = await jobFor(
    await core.handOver.writeLauncher({
      storage: context.globalStorageUri.fsPath,
      runtime: process.execPath,
      cli: context.asAbsolutePath('dist/cli.js'),
    }),
  );
  if (!job) return undefined;
  const inTerminal = (await core.handOver.agents()).map(({ id, label }) => ({
    label: `$(terminal) ${label}`,
    description: t('starts in a terminal, under its own approvals'),
    give: async (): Promise<void> => {
      const program = await core.handOver.program(id, job.prompt);
      // A terminal that is restored would start the job again by itself.
      vscode.window.createTerminal({ ...program, name: label, cwd, isTransient: true }).show();
    },
  }));
  const inChat = {
    label: `$(comment-discussion) ${t("The editor's chat")}`,
    description: t('opens with the job, for you to send'),
    give: (): Thenable<unknown> =>
      vscode.commands.executeCommand(OPEN_CHAT, { mode: 'agent', query: job.prompt, isPartialQuery: true }),
  };
  const copied = {
    label: `$(copy) ${t('Copy the job')}`,
    description: t('to paste into any agent'),
    give: async (): Promise<void> => {
      await vscode.env.clipboard.writeText(job.job);
      void vscode.window.showInformationMessage(t('The job is on the clipboard. Paste it into your agent.'));
    },
  };
  const hasChat = (await vscode.commands.getCommands(true)).includes(OPEN_CHAT);
  const way = await vscode.window.showQuickPick([...inTerminal, ...(hasChat ? [inChat] : []), copied], {
    title,
    placeHolder: t('Which agent should do it?'),
  });
  await way?.give();
  return way && job;
}
