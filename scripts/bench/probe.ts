// An extension that measures its host for the benchmark. Alone in a window, it is also the one that does nothing.
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import type { Profiler } from 'node:inspector';
import { Session } from 'node:inspector/promises';
import type { AddressInfo } from 'node:net';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { name, publisher } from '../../package.json';
import type { Internals } from '../../src/editor/extension';
import { median } from './figures';

const PRODUCT_ID = `${publisher}.${name}`;
const PRODUCT_CODE = new RegExp(`${PRODUCT_ID}.*extension\\.cjs$`, 'i');
const IDLE_MS = 10_000;
const TIMED_SAVES = 100;
const COUNT_READS = `{
  const fs = process.getBuiltinModule('fs'), read = fs.readFileSync;
  globalThis.reads = 0;
  fs.readFileSync = (...args) => (globalThis.reads++, read(...args));
}`;

interface Evaluated {
  readonly result?: { readonly value?: number };
}

const product = (): vscode.Extension<Internals> | undefined => vscode.extensions.getExtension(PRODUCT_ID);

export class Probe {
  private readonly inspector = new Session();
  private readonly delay = monitorEventLoopDelay({ resolution: 1 });
  private readonly shownAfter: number[] = [];
  /** By the worker's title, since the inspector may attach to a nested worker twice. */
  private readonly workerSessions = new Map<string, string>();

  constructor() {
    this.inspector.connect();
    void this.inspector.post('Profiler.enable');
    void this.inspector.post('Profiler.start');
    vscode.workspace.onDidSaveTextDocument(() => {
      const saved = performance.now();
      const listener = product()?.exports.budget.onDidChange(() => {
        listener?.dispose();
        if (this.shownAfter.length < TIMED_SAVES) this.shownAfter.push(performance.now() - saved);
      });
    });
  }

  /** From the save event to the product's new figure, in ms. */
  ownLatency(): number {
    return median(this.shownAfter);
  }

  /** Since activation: the longest run of profiler samples with the product's code on the stack, in ms. */
  async longestOwnBlock(): Promise<number> {
    const { nodes, samples = [], timeDeltas = [] } = (await this.inspector.post('Profiler.stop')).profile;
    await this.inspector.post('Profiler.disable');
    const byId = new Map(nodes.map((node) => [node.id, node]));
    const own = new Set<number>();
    const mark = (node: Profiler.ProfileNode | undefined, isBelow: boolean): void => {
      if (!node) return;
      if (isBelow || PRODUCT_CODE.test(node.callFrame.url)) own.add(node.id);
      for (const child of node.children ?? []) mark(byId.get(child), own.has(node.id));
    };
    mark(nodes[0], false);
    let [run, longest] = [0, 0];
    samples.forEach((id, index) => {
      const isOwn = own.has(id) || (run > 0 && byId.get(id)?.callFrame.functionName === '(garbage collector)');
      run = isOwn ? run + (timeDeltas[index] ?? 0) / 1000 : 0;
      longest = Math.max(longest, run);
    });
    return longest;
  }

  /** The longest delay of the event loop between two calls, whoever caused it, in ms. */
  longestDelay(): number {
    if (!this.delay.enable()) this.delay.disable();
    return this.delay.max / 1e6;
  }

  refreshes(): number {
    return product()?.exports.budget.refreshes ?? 0;
  }

  /** How long the workers are busy in ten quiet seconds, in ms. */
  async idleWork(): Promise<number> {
    const busy = (): Promise<number> => this.inWorkers('performance.eventLoopUtilization().active');
    const before = await busy();
    await sleep(IDLE_MS);
    return (await busy()) - before;
  }

  residentBytes(): number {
    return process.memoryUsage.rss();
  }

  /** What the host and the workers hold after a collection. */
  async heapBytes(): Promise<number> {
    await this.inspector.post('HeapProfiler.collectGarbage');
    const host = process.memoryUsage().heapUsed;
    if (!product()) return host;
    await this.askWorkers('HeapProfiler.collectGarbage');
    return host + (await this.inWorkers('process.memoryUsage().heapUsed'));
  }

  async readsPerSave(saves: number): Promise<number> {
    await this.inWorkers(COUNT_READS);
    for (let done = 0; done < saves; done++) {
      await this.save(1);
      await sleep(500);
    }
    return (await this.inWorkers('reads')) / saves;
  }

  /** Saves a new first line in the open file, and waits for its figure, so many times. */
  async save(times: number): Promise<number> {
    const editor = vscode.window.activeTextEditor;
    if (!editor) throw new Error('No file is open.');
    for (let done = 0; done < times; done++) {
      await editor.edit((edit) => edit.replace(editor.document.lineAt(0).range, `# Shop ${Date.now()}`));
      await editor.document.save();
      await product()?.exports.budget.refresh();
      // Findings are shown only after a pause, and must be part of the load.
      if (done % 20 === 0) await sleep(150);
    }
    return times;
  }

  /** The sum of the expression's values in both threads. */
  private async inWorkers(expression: string): Promise<number> {
    const answers = await this.askWorkers('Runtime.evaluate', { expression });
    return answers.reduce((total, { result }) => total + (result?.value ?? NaN), 0);
  }

  private async askWorkers(method: string, params = {}): Promise<Evaluated[]> {
    if (this.workerSessions.size === 0) {
      this.inspector.on('NodeWorker.attachedToWorker', ({ params: { workerInfo, sessionId } }) => {
        if (workerInfo.url.includes('context-rent')) this.workerSessions.set(workerInfo.title, sessionId);
      });
      await this.inspector.post('NodeWorker.enable', { waitForDebuggerOnStart: false });
    }
    if (this.workerSessions.size !== 2)
      throw new Error(`The workers are not two, but: ${[...this.workerSessions.keys()].join(', ')}`);
    const answers: Evaluated[] = [];
    for (const sessionId of this.workerSessions.values()) {
      const received = once(this.inspector, 'NodeWorker.receivedMessageFromWorker');
      const message = JSON.stringify({ id: 1, method, params });
      void this.inspector.post('NodeWorker.sendMessageToWorker', { sessionId, message });
      const [event] = (await received) as [{ params: { message: string } }];
      answers.push((JSON.parse(event.params.message) as { result: Evaluated }).result);
    }
    return answers;
  }
}

export function activate(): void {
  const probe = new Probe();
  if (!product()) {
    const item = vscode.window.createStatusBarItem('budget', vscode.StatusBarAlignment.Left);
    item.text = 'floor';
    item.show();
    vscode.workspace.onDidSaveTextDocument(({ version }) => (item.text = `floor ${version}`));
  }
  const server = http.createServer(({ url = '' }, response) => {
    const [, method, argument] = url.split('/');
    void Promise.resolve()
      .then(() => probe[method as keyof Probe](Number(argument)))
      .then(String, String)
      .then((answer) => response.end(answer));
  });
  server.listen(0, '127.0.0.1', () =>
    fs.writeFileSync(process.env.PROBE_PORT_FILE ?? '', String((server.address() as AddressInfo).port)),
  );
}
