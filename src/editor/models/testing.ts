import { basename } from 'node:path';
import * as vscode from 'vscode';
import { messageOf } from '../../base/errors';
import { formatCount, formatDollars, formatShare, oneLine, plural } from '../../base/wording';
import type { Endpoint } from '../../features/models/endpoint';
import type { EvalRun } from '../../features/evals/storedRuns';
import { applyChanges } from '../edits/applyChanges';
import type { Result } from '../worker/evalService';
import { chosenEndpoint } from './models';
import { confirm, labelText, requireTrust, signalOf, t } from '../messages';
import { rangeOf } from '../documents';
import { registerCommands, type Parts } from '../commands';

/** A test controller puts an icon in the activity bar, so it is made only once a folder has cases. */
export function registerTesting(parts: Parts): void {
  let tests: SelectionTests | undefined;
  parts.budget.onDidChange(
    ({ snapshot }) => snapshot?.hasConfig && snapshot.hasCases && (tests ??= new SelectionTests(parts)),
  );
  registerCommands(parts, { scaffoldCases });
}

async function scaffoldCases({ budget, core }: Parts): Promise<void> {
  await budget.current();
  const [document] = await applyChanges(budget, [await core.evals.scaffold()]);
  if (document) await vscode.window.showTextDocument(document);
}

/** The selection cases in the Testing view. They are read only once that view asks for them. */
class SelectionTests {
  private readonly controller = vscode.tests.createTestController('contextRent.selection', t('Tool selection'));
  private readonly queries = new WeakMap<vscode.TestItem, string>();
  private isWanted = false;

  constructor(private readonly parts: Parts) {
    this.controller.resolveHandler = this.controller.refreshHandler = (): Promise<void> => this.discover();
    this.controller.createRunProfile(t('Ask the model'), vscode.TestRunProfileKind.Run, (request, token) =>
      this.run(request, token),
    );
    parts.budget.onDidChange(() => this.isWanted && this.list());
    parts.own(
      this.controller,
      vscode.workspace.onDidSaveTextDocument(
        ({ uri }) => this.isWanted && /cases\.(yaml|json)$/.test(uri.path) && this.list(),
      ),
    );
  }

  private async discover(): Promise<void> {
    this.isWanted = true;
    await this.parts.budget.refresh();
    await this.list();
  }

  private async list(): Promise<void> {
    const items = this.parts.budget.state.snapshot?.hasConfig
      ? await this.caseItems().catch((error: unknown) => this.faultItems(messageOf(error)))
      : [];
    this.controller.items.replace(items);
  }

  private async faultItems(fault: string): Promise<vscode.TestItem[]> {
    const path = await this.parts.core.evals.path();
    if (path === undefined) return [];
    const label = t('{0} cannot be read', basename(path));
    const item = this.controller.createTestItem('fault', label, this.parts.budget.uriOf(path));
    item.error = labelText(fault.replace(path, basename(path)));
    return [item];
  }

  private async caseItems(): Promise<vscode.TestItem[]> {
    const { budget, core } = this.parts;
    return (await core.evals.cases()).map(({ query, source, lost }, index) => {
      const id = `${index} ${oneLine(query)}`;
      const item =
        this.controller.items.get(id) ??
        this.controller.createTestItem(id, labelText(query), source && budget.uriOf(source.path));
      item.range = source && rangeOf(source);
      item.description = lost ? t('its expected tool is gone') : undefined;
      this.queries.set(item, query);
      return item;
    });
  }

  private async run(request: vscode.TestRunRequest, token: vscode.CancellationToken): Promise<void> {
    const { core, settings } = this.parts;
    const items = (request.include ?? [...this.controller.items].map(([, item]) => item)).filter(
      (item) => !request.exclude?.includes(item),
    );
    const queries = items.flatMap((item) => this.queries.get(item) ?? []);
    const run = this.controller.createTestRun(request);
    const waiting = new Set(items);
    const signal = signalOf(token);
    const report = (result: Result): void => {
      const item = [...waiting].find((each) => this.queries.get(each) === result.query);
      if (item && waiting.delete(item)) showResult(run, item, result);
    };
    try {
      requireTrust();
      const endpoint = await chosenEndpoint(this.parts, t('The eval sends your fixed context with each case.'));
      if (!endpoint || !(await this.mayPay(queries, endpoint))) return;
      for (const item of items) run.enqueued(item);
      const result = await settings.keys.unlessRefused(endpoint, core.evals.run(queries, endpoint, { signal, report }));
      for (const line of summaryOf(result)) run.appendOutput(`${oneLine(line)}\r\n`);
    } catch (error) {
      if (!token.isCancellationRequested)
        for (const item of waiting) run.errored(item, new vscode.TestMessage(messageOf(error)));
    } finally {
      run.end();
    }
  }

  private async mayPay(queries: string[], endpoint: Endpoint): Promise<boolean> {
    await this.parts.budget.current();
    const { requests, tokens, dollars } = await this.parts.core.evals.cost(queries, endpoint);
    if (requests === 0) return true;
    const price =
      dollars === undefined
        ? t('The price of this model is not known.')
        : t('That costs about {0}.', formatDollars(dollars));
    const detail = t(
      'Your fixed context goes to {0} with each case: about {1} tokens in all. {2} No tool is run.',
      endpoint.baseUrl ?? 'Anthropic',
      formatCount(tokens),
      price,
    );
    return confirm('Warning', t('Send {0} to the model?', plural(requests, 'request')), detail, t('Send'));
  }
}

function showResult(run: vscode.TestRun, item: vscode.TestItem, { correct, expected, chosen, error }: Result): void {
  const none = t('no tool');
  const actual = chosen ?? none;
  if (correct === null) run.errored(item, new vscode.TestMessage(error ?? ''));
  else if (correct) run.passed(item);
  else
    run.failed(item, vscode.TestMessage.diff(t('The model chose {0}.', actual), expected.join(', ') || none, actual));
}

function summaryOf({ cases, caveats, local, model }: EvalRun): string[] {
  const scored = cases.filter(({ correct }) => correct !== null);
  if (scored.length === 0) return [t('No request was answered.')];
  const right = scored.filter(({ correct }) => correct).length;
  const answerer = local ? t('a server on this machine') : model;
  const share = formatShare(right / scored.length);
  return [t('{0} of {1} right ({2}), answered by {3}.', right, scored.length, share, answerer), ...caveats];
}
