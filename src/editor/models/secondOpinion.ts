import { basename } from 'node:path';
import * as vscode from 'vscode';
import { sum, uniqueBy } from '../../base/collections';
import { formatSigned, oneLine, plural } from '../../base/wording';
import type { Draft } from '../../features/opinions/draft';
import { DRAFTED_RULES, type DraftedRule } from '../../features/opinions/draftedRules';
import { applyEdits } from '../edits/applyChanges';
import type { Diagnostics } from '../problems/diagnostics';
import { handOver } from './handOver';
import { askEach, chooseWay } from './models';
import type { OpinionKind, StoredOpinion } from '../worker/opinionService';
import { confirm, flash, notificationText, t } from '../messages';
import { codeActionOf, commandOf, registerCommands, runCommand, type Parts } from '../commands';

export function registerSecondOpinion(parts: Parts, diagnostics: Diagnostics): void {
  const provider: vscode.CodeActionProvider = {
    provideCodeActions: ({ uri }, range) =>
      vscode.workspace.isTrusted ? actionsFor(parts, diagnostics.at(uri, range)) : [],
  };
  const kinds = { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] };
  parts.own(vscode.languages.registerCodeActionsProvider({ scheme: 'file' }, provider, kinds));
  registerCommands(parts, {
    secondOpinion: () => secondOpinion(parts, 'descriptions'),
    planOpinion: () => secondOpinion(parts, 'sections'),
    pasteOpinion,
    writeWithModel,
  });
}

async function actionsFor({ core }: Parts, entries: ReturnType<Diagnostics['at']>): Promise<vscode.CodeAction[]> {
  const actions: vscode.CodeAction[] = [];
  for (const rule of DRAFTED_RULES) {
    for (const { finding, diagnostic } of entries.filter(({ finding }) => finding.rule === rule)) {
      const subject = await core.opinions.editable(finding.subjects, finding.source);
      if (subject === undefined) continue;
      const title =
        rule === 'overlap' || rule === 'missing-when-not'
          ? t('Write it with a model: when not to use {0}…', subject)
          : t('Write it with a model: a new description of {0}…', subject);
      actions.push(codeActionOf(commandOf(title, 'writeWithModel', rule, subject), diagnostic));
    }
  }
  return uniqueBy(actions, ({ title }) => title);
}

async function writeWithModel(parts: Parts, rule: DraftedRule, subject: string): Promise<void> {
  const { core, budget } = parts;
  await budget.current();
  const texts = [await core.opinions.draftQuestion(rule, subject)];
  const sent = t('The names, descriptions and parameters of {0} and its nearest siblings are sent.', subject);
  const way = await chooseWay(parts, t('Write it with a model'), sent);
  if (!way) return;
  let draft: Draft | undefined;
  await askEach(parts, way, { texts, sent }, async (reply) => {
    await budget.current();
    draft = await core.opinions.draft(rule, subject, reply.text);
  });
  if (!draft) return;

  const { text, isRewrite, tokens, changes } = draft;
  const file = basename(changes[0]?.path ?? '');
  const price = tokens < 0 ? t('saves {0}', plural(-tokens, 'token')) : t('{0} tokens', formatSigned(tokens));
  const question = isRewrite
    ? t('Replace the description of {0} with this ({1})?', subject, price)
    : t('Add this to the description of {0} ({1})?', subject, price);
  const detail = `${text}\n\n${oneLine(t('Written by {0}. Check that it is true before it goes into {1}.', way.destination, file))}`;
  if (!(await confirm('Information', question, detail, t('Apply')))) return;
  await applyEdits(budget, changes);
  flash(t('Changed {0}.', file));
}

function wordingOf(kind: OpinionKind, open: number, again: boolean): { title: string; sent: string; nothing: string } {
  return kind === 'sections'
    ? {
        title: again
          ? t('Ask a model again what to move: its answers replace the stored ones')
          : t('Ask a model what to move'),
        sent: t(
          "The text of the project's instruction files is sent, with the names of its folders and the names and descriptions of its skills, for a second opinion on {0}. Files that git ignores are left out.",
          plural(open, 'section'),
        ),
        nothing: t('There is nothing to ask: the project has no section that could move.'),
      }
    : {
        title: again ? t('Get a second opinion again: its answers replace the stored ones') : t('Get a second opinion'),
        sent: t(
          'The names, descriptions and parameters of your tools, skills and subagents are sent, for a second opinion on {0}.',
          plural(open, 'description'),
        ),
        nothing: t('There is nothing to ask: no tool, skill or subagent was found.'),
      };
}

async function secondOpinion(parts: Parts, kind: OpinionKind): Promise<void> {
  const { core, budget } = parts;
  await budget.current();
  const again = (await core.opinions.open(kind)) === 0;
  const open = await core.opinions.open(kind, again);
  const { title, sent, nothing } = wordingOf(kind, open, again);
  if (open === 0) return void vscode.window.showInformationMessage(nothing);
  const way = await chooseWay(parts, title, sent, () =>
    handOver(parts, title, async (command) => {
      const prompt = await core.opinions.job(kind, command, again);
      return { job: prompt, prompt };
    }),
  );
  if (!way) return;
  const texts = await core.opinions.questions(kind, way.isByHand ?? false, way.mostCharacters, again);
  const stored: StoredOpinion[] = [];
  try {
    await askEach(parts, way, { texts, sent }, async ({ text, model }) => {
      stored.push(await core.opinions.storeReply(kind, text, t('The reply of {0}', way.destination), model));
    });
  } finally {
    // The parts before a failure are kept, and the user should know.
    if (stored.length > 0) await showStored(parts, stored);
  }
  if (kind === 'sections' && stored.length > 0) await runCommand('plan');
}

async function pasteOpinion(parts: Parts): Promise<void> {
  await parts.budget.current();
  const reply = await vscode.env.clipboard.readText();
  await showStored(parts, [await parts.core.opinions.storePasted(reply, t('The clipboard'))]);
}

async function showStored({ budget }: Parts, stored: readonly StoredOpinion[]): Promise<void> {
  await budget.refresh();
  const [{ terms }] = stored as [StoredOpinion];
  const summary = t(
    'The second opinion on {0} and {1} is in {2}. Commit it to share it.',
    plural(sum(stored.map(({ judged }) => judged)), terms.judged),
    plural(sum(stored.map(({ found }) => found)), terms.found),
    terms.file,
  );
  const notes = stored.flatMap(({ notes }) => notes.map((note) => `${note}.`));
  void vscode.window.showInformationMessage(notificationText([summary, ...notes].join(' ')));
}
