import { Worker } from 'node:worker_threads';
import * as vscode from 'vscode';
import { currentHost } from '../files/host';
import { Relay } from '../network/relay';
import type { AuditService } from './worker/auditService';
import type { BudgetService } from './worker/budgetService';
import type { ChangeService } from './worker/changeService';
import type { CeilingService } from './worker/ceilingService';
import { Channel, remote } from './worker/channel';
import type { EvalService } from './worker/evalService';
import type { FindingService } from './worker/findingService';
import type { HandOverService } from './worker/handOverService';
import type { ModelService } from './worker/modelService';
import type { MoveService } from './worker/moveService';
import type { OpinionService } from './worker/opinionService';
import type { PlanService } from './worker/planService';
import type { EditorCallbacks, MeasuringProgress } from './worker/protocol';
import type { ServerService } from './worker/serverService';
import type { UsageService } from './worker/usageService';
import type { ViewService } from './worker/viewService';
import type { VocabularyService } from './worker/vocabularyService';
import { Disposables } from './disposable';
import { HeldFolder } from './heldFolder';
import { signInOf } from './servers/signIn';

/** A small young generation keeps an idle window light; the cap turns a runaway into a restart. */
const MEMORY = { maxYoungGenerationSizeMb: 8, maxOldGenerationSizeMb: 1024 };

/** The worker in which all reading, counting and measuring happens. It starts on first use, and again after a crash. */
export class Core extends Disposables {
  readonly budget = remote<BudgetService>(() => this.channel(), 'budget');
  readonly views = remote<ViewService>(() => this.channel(), 'views');
  readonly vocabulary = remote<VocabularyService>(() => this.channel(), 'vocabulary');
  readonly changes = remote<ChangeService>(() => this.channel(), 'changes');
  readonly ceilings = remote<CeilingService>(() => this.channel(), 'ceilings');
  readonly findings = remote<FindingService>(() => this.channel(), 'findings');
  readonly plan = remote<PlanService>(() => this.channel(), 'plan');
  readonly audit = remote<AuditService>(() => this.channel(), 'audit');
  readonly handOver = remote<HandOverService>(() => this.channel(), 'handOver');
  readonly moves = remote<MoveService>(() => this.channel(), 'moves');
  readonly usage = remote<UsageService>(() => this.channel(), 'usage');
  readonly evals = remote<EvalService>(() => this.channel(), 'evals');
  readonly models = remote<ModelService>(() => this.channel(), 'models');
  readonly opinions = remote<OpinionService>(() => this.channel(), 'opinions');
  readonly servers = remote<ServerService>(() => this.channel(), 'servers');
  private readonly fileChanges = this.own(new vscode.EventEmitter<void>());
  private readonly progress = this.own(new vscode.EventEmitter<MeasuringProgress>());
  readonly onDidChangeFiles = this.fileChanges.event;
  private readonly logChanges = this.own(new vscode.EventEmitter<void>());
  readonly onDidChangeLogs = this.logChanges.event;
  private readonly answers = this.own(new vscode.EventEmitter<Parameters<EditorCallbacks['answered']>[0]>());
  readonly onDidAnswer = this.answers.event;
  readonly onDidProgress = this.progress.event;
  /** A call that is made while a folder is held is answered for that folder. */
  readonly held = new HeldFolder();
  private running?: { readonly worker: Worker; readonly channel: Channel };

  constructor(private readonly context: vscode.ExtensionContext) {
    super();
    this.own({ dispose: () => void this.running?.worker.terminate() });
  }

  private channel(): Channel {
    if (this.running) return this.running.channel;
    const host = currentHost();
    const worker = new Worker(this.context.asAbsolutePath('dist/worker.js'), {
      workerData: host,
      resourceLimits: MEMORY,
      execArgv: [],
    });
    const channel = new Channel(worker, { folderOfCall: (): string | undefined => this.held.folder?.uri.fsPath });
    channel.serve('editor', this.callbacks());
    const relay = new Relay(() => ({
      isStrict: vscode.workspace.getConfiguration('http').get('proxyStrictSSL') !== false,
      authoritiesFile: host.env.NODE_EXTRA_CA_CERTS,
    }));
    channel.serve('relay', relay);
    worker.on('error', (error) => channel.abandon(error));
    worker.on('exit', () => {
      this.running = undefined;
      relay.abortAll();
      channel.abandon(new Error('the analysis stopped'));
    });
    this.running = { worker, channel };
    return channel;
  }

  private callbacks(): EditorCallbacks {
    return {
      changed: () => this.fileChanges.fire(),
      logsChanged: () => this.logChanges.fire(),
      answered: (result) => this.answers.fire(result),
      progress: (progress) => this.progress.fire(progress),
      ...signInOf(this.context.secrets),
    };
  }
}
