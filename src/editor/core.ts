import { AsyncLocalStorage } from 'node:async_hooks';
import * as vscode from 'vscode';
import { currentHost } from '../files/host';
import { Relay } from '../network/relay';
import { signInOf } from './servers/signIn';
import { invoke, remote, threadOf } from './worker/channel';
import type { Core } from './worker/figure';
import type { EditorServices } from './worker/protocol';

/** The way to the worker, in which all reading, counting and measuring happens. */
export interface Link {
  readonly core: Core;
  /** The folder that a task keeps to through all that it awaits. Its calls are answered for that folder. */
  readonly held: AsyncLocalStorage<{ folder?: vscode.WorkspaceFolder }>;
  readonly onDidChangeFiles: vscode.Event<void>;
  readonly onDidChangeLogs: vscode.Event<void>;
}

export function linkToWorker(context: vscode.ExtensionContext): Link {
  const host = currentHost();
  const [files, logs] = [new vscode.EventEmitter<void>(), new vscode.EventEmitter<void>()];
  const services: EditorServices = {
    changed: { files: () => files.fire(), logs: () => logs.fire() },
    signIn: signInOf(context.secrets),
    relay: new Relay(() => ({
      isStrict: vscode.workspace.getConfiguration('http').get('proxyStrictSSL') !== false,
      authoritiesFile: host.env.NODE_EXTRA_CA_CERTS,
    })),
  };
  const thread = threadOf(
    { script: context.asAbsolutePath('dist/worker.js'), host, isBackground: false },
    ({ service, method, args }) => invoke(services[service as keyof EditorServices], method, args),
    () => services.relay.abortAll(),
  );
  context.subscriptions.push(files, logs, thread);
  const held: Link['held'] = new AsyncLocalStorage();
  const core = remote<Core>((call) => thread.call({ ...call, folder: held.getStore()?.folder?.uri.fsPath }));
  return { core, held, onDidChangeFiles: files.event, onDidChangeLogs: logs.event };
}
