import { dirname } from 'node:path';
import * as vscode from 'vscode';
import type { AnalysisRequest } from '../analysis/request';
import { asNumber, asObject, asString } from '../base/values';
import type { EditorFacts } from '../clients/client';
import { DEFAULT_LEVELS } from '../report/totals';
import type { ApiAccess } from '../tokens/anthropic';
import { COUNTER_NAMES } from '../tokens/counter';
import { ApiKeys } from './models/apiKeys';

/** What the user picked for one folder. It stays out of the repository. */
export type Picks = Pick<AnalysisRequest, 'client' | 'clientVersion' | 'profile' | 'model' | 'window' | 'start'>;

const PICKS = 'picks.v1';
const ASKED = 'askedForAgent.v1';

/** Every setting, pick and secret that the extension reads. */
export class Settings {
  readonly keys: ApiKeys;

  /** Answers to `${input:…}` prompts, by folder. They may be secrets, so they end with the window. */
  readonly inputs = new Map<string, EditorFacts['inputs']>();

  /** The editor's chat models, as they were last listed. */
  chatModels: EditorFacts['models'];

  constructor(private readonly context: vscode.ExtensionContext) {
    this.keys = new ApiKeys(
      context.secrets,
      () => this.personal('counter') === 'api' && !this.anthropicAddress.baseUrl,
    );
  }

  async requestFor(folder: vscode.Uri): Promise<AnalysisRequest> {
    const config = vscode.workspace.getConfiguration('contextRent', folder);
    const text = (key: string): string | undefined => asString(config.get(key)) || undefined;
    const share = (key: string, fallback: number): number => (positive(config.get(key)) ?? fallback * 100) / 100;
    const chosen = COUNTER_NAMES.find((name) => name === this.personal('counter'));
    const counter = chosen === 'api' && !vscode.workspace.isTrusted ? undefined : chosen;
    const models = Object.entries(asObject(config.get('models'))).map(([id, entry]) => {
      const { window, input, cacheRead } = asObject(entry);
      return [id, { window: positive(window), input: asNumber(input), cacheRead: asNumber(cacheRead) }] as const;
    });
    // Some forks of VS Code have no language-model API.
    const tools = vscode.lm?.tools ?? [];
    return {
      folder: folder.fsPath,
      client: text('client'),
      preferred: { model: text('model'), window: positive(config.get('window')) },
      ...this.picks(folder),
      levels: { near: share('warnAt', DEFAULT_LEVELS.near), over: share('errorAt', DEFAULT_LEVELS.over) },
      models: Object.fromEntries(models),
      editor: {
        appName: vscode.env.appName,
        // One that comes with the editor says nothing about what this user runs.
        extensions: vscode.extensions.all
          .filter(({ packageJSON }) => asObject(packageJSON).isBuiltin !== true)
          .map(({ id }) => id.toLowerCase()),
        profileFolder: dirname(dirname(this.context.globalStorageUri.fsPath)),
        workspace: (vscode.workspace.workspaceFile ?? folder).toString(),
        models: this.chatModels,
        tools: tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema })),
        inputs: this.inputs.get(folder.fsPath) ?? {},
      },
      withoutGit: !vscode.workspace.isTrusted,
      withoutLogs: this.personal('readLogs') === false,
      counter,
      vocabulary: asString(this.personal('vocabularyFolder')) || undefined,
      api: counter === 'api' ? await this.apiAccess() : undefined,
    };
  }

  /** Only the user's own value counts: a workspace must not decide what is sent, or where. */
  personal(key: string): unknown {
    const { globalValue, defaultValue } = vscode.workspace.getConfiguration('contextRent').inspect(key) ?? {};
    return globalValue ?? defaultValue;
  }

  async setPersonal(key: string, value: unknown): Promise<void> {
    await vscode.workspace.getConfiguration('contextRent').update(key, value, vscode.ConfigurationTarget.Global);
  }

  get showsCodeLens(): boolean {
    return vscode.workspace.getConfiguration('contextRent').get('codeLens') !== false;
  }

  get serverTimeoutMs(): number {
    return (positive(vscode.workspace.getConfiguration('contextRent').get('serverTimeout')) ?? 30) * 1000;
  }

  get modelTimeoutMs(): number {
    return (positive(this.personal('modelTimeout')) ?? 300) * 1000;
  }

  get anthropicAddress(): { readonly kind: 'anthropic'; readonly baseUrl?: string } {
    return { kind: 'anthropic', baseUrl: asString(this.personal('apiBaseUrl')) || undefined };
  }

  private async apiAccess(): Promise<ApiAccess | undefined> {
    const address = this.anthropicAddress;
    const key = await this.keys.get(address);
    return key ? { key, baseUrl: address.baseUrl } : undefined;
  }

  picks(folder: vscode.Uri): Picks {
    return this.context.workspaceState.get<Picks>(`${PICKS}:${folder.toString()}`, {});
  }

  /** True if the user had been asked before. */
  noteAskedForAgent(folder: vscode.Uri): boolean {
    const key = `${ASKED}:${folder.toString()}`;
    const wasAsked = this.context.workspaceState.get(key, false);
    if (!wasAsked) void this.context.workspaceState.update(key, true);
    return wasAsked;
  }

  /** An `undefined` value takes a pick back. */
  async pick(folder: vscode.Uri, changes: Picks): Promise<void> {
    const picks = Object.entries({ ...this.picks(folder), ...changes }).filter(([, value]) => value !== undefined);
    await this.context.workspaceState.update(`${PICKS}:${folder.toString()}`, Object.fromEntries(picks));
  }
}

function positive(value: unknown): number | undefined {
  return typeof value === 'number' && value > 0 ? value : undefined;
}
