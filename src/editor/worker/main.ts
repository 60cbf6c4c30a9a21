import { parentPort, workerData } from 'node:worker_threads';
import { openSession } from '../../features/session';
import type { Host } from '../../files/host';
import { relayedRoute, type Relay } from '../../network/relay';
import { routeRequests } from '../../network/request';
import { vocabularyFolder } from '../../tokens/vocabularyFiles';
import { AuditService } from './auditService';
import { BudgetService } from './budgetService';
import { ChangeService } from './changeService';
import { CeilingService } from './ceilingService';
import { Channel, remote } from './channel';
import { EvalService } from './evalService';
import { FindingService } from './findingService';
import { HandOverService } from './handOverService';
import { ModelService } from './modelService';
import { MoveService } from './moveService';
import { OpinionService } from './opinionService';
import { PlanService } from './planService';
import type { EditorCallbacks } from './protocol';
import { ServerService } from './serverService';
import { UsageService } from './usageService';
import { ViewService } from './viewService';
import { VocabularyService } from './vocabularyService';
import { Watcher } from './watcher';

if (!parentPort) throw new Error('This module runs as a worker of the extension.');

const channel: Channel = new Channel(parentPort, {
  inFolder: (folder, task): unknown => budget.inFolder(folder, task),
});
routeRequests(relayedRoute(remote<Relay>(() => channel, 'relay')));
const editor = remote<EditorCallbacks>(() => channel, 'editor');
const budget = new BudgetService(openSession(workerData as Host), new Watcher(() => void editor.changed()));

channel.serve('budget', budget);
channel.serve('views', new ViewService(budget));
channel.serve('vocabulary', new VocabularyService(vocabularyFolder(budget.session.cacheFolder)));
channel.serve('evals', new EvalService(budget, editor));
channel.serve('usage', new UsageService(budget, new Watcher(() => void editor.logsChanged())));
channel.serve('changes', new ChangeService(budget));
channel.serve('ceilings', new CeilingService(budget));
channel.serve('findings', new FindingService(budget));
channel.serve('audit', new AuditService(budget));
channel.serve('handOver', new HandOverService(budget));
channel.serve('moves', new MoveService(budget));
channel.serve('models', new ModelService(budget));
channel.serve('opinions', new OpinionService(budget));
const servers = new ServerService(budget, editor);
channel.serve('servers', servers);
channel.serve('plan', new PlanService(budget, servers));
