import { InputError, messageOf } from '../../base/errors';
import { isInside, relativeSlashed, toSlashes } from '../../files/paths';
import type { TextFile } from '../../files/tree';
import { glob, walk, type Walk } from '../../files/walk';
import type { DataDocument } from '../../formats/document';
import { parseJson, type JsonDialect } from '../../formats/json';
import { locate, restOfLine, startOfFile, type Location } from '../../formats/text';
import { parseToml } from '../../formats/toml';
import { findingOf, type Finding, type Fix, type NewFinding } from '../../report/finding';
import type { ItemKind, ScannedItem, Scope } from '../../report/item';
import type { RuleId } from '../../report/rules';
import { tokensOfSize, type Size } from '../../tokens/counter';
import type { ActiveServer, Lever, ScanContext } from '../context';
import { trailingCommaFixes } from './fixes';

export type NewItem = Omit<ScannedItem, 'id' | 'scope'> & {
  readonly scope?: Scope;
  /** The name in its id, where that differs from the one shown. */
  readonly idName?: string;
};

type TextDetails = Partial<NewItem> & { readonly wrapperTokens?: number };

/** What one client finds in one place. Reading goes through here, so that a broken file is one finding. */
export class Scan {
  readonly items: ScannedItem[] = [];
  readonly findings: Finding[] = [];
  readonly servers: ActiveServer[] = [];
  readonly levers: Lever[] = [];
  readonly notes: string[] = [];
  readonly settings: unknown[] = [];
  readonly variables = new Set<string>();
  canRead: (path: string) => boolean = () => true;
  private readonly idCounts = new Map<string, number>();
  private readonly brokenPaths = new Set<string>();
  private readonly managedPaths = new Set<string>();

  constructor(
    readonly context: ScanContext,
    readonly clientLabel: string,
  ) {}

  /** A fault in one client's reader keeps what it had found, and marks its total as incomplete. */
  run(client: { scan(scan: Scan): void }): void {
    try {
      client.scan(this);
    } catch (error) {
      if (error instanceof InputError) throw error;
      const cause = messageOf(error);
      this.addUnmeasured('The rest of the setup', cause);
      const message = `The setup of ${this.clientLabel} was not read to the end: ${cause}.`;
      this.report({ rule: 'not-checked', message, subjects: [this.clientLabel] });
    }
  }

  /** A row without a figure, so that a refusal makes the total incomplete and not just smaller. */
  addUnmeasured(name: string, cause: string, source?: Location, kind: ItemKind = 'instruction'): void {
    const scope = source ? undefined : 'project';
    this.add({ kind, name, scope, load: 'always', tokens: null, source, reason: `Not measured: ${cause}.` });
  }

  /** Something that is configured, and that the client never sends. */
  addIdle(kind: ItemKind, name: string, reason: string, source?: Location): ScannedItem {
    return this.add({ kind, name, load: 'never', tokens: 0, reason, source });
  }

  /** Text that is sent on every turn. `wrapperTokens` are what the client puts around it. */
  addText(kind: ItemKind, name: string, text: string, { wrapperTokens = 0, ...details }: TextDetails): ScannedItem {
    return this.add({ kind, name, load: 'always', tokens: this.count(text) + wrapperTokens, text, ...details });
  }

  add({ idName, ...item }: NewItem): ScannedItem {
    const key = `${item.kind}:${item.kind === 'tool' ? `${item.server ?? ''}/` : ''}${idName ?? item.name}`;
    const count = (this.idCounts.get(key) ?? 0) + 1;
    this.idCounts.set(key, count);
    const scope = item.scope ?? (item.source ? this.scopeOf(item.source.path) : 'built-in');
    // An object that starts with a spread is slow to extend, and there may be thousands of tools.
    const added = Object.assign(item, { id: count === 1 ? key : `${key}#${count}`, scope });
    this.items.push(added);
    return added;
  }

  /** Fixed text that the client sends once, and only if it sends one of `members`. */
  addWrapper(name: string, tokens: number, members: readonly ScannedItem[], reason: string): void {
    if (members.length === 0 || tokens === 0) return;
    const scope = members.some((member) => member.scope === 'project') ? 'project' : 'user';
    this.add({ kind: 'wrapper', name, scope, load: 'always', tokens, reason });
  }

  report(finding: NewFinding): void {
    this.findings.push(findingOf(finding));
  }

  reportOn(rule: RuleId, subject: string, source: Location | undefined, message: string, fixes?: readonly Fix[]): void {
    this.report({ rule, message, subjects: [subject], source, fixes });
  }

  /** Offers the plan a change to one of the client's own settings. */
  offer(lever: Omit<Lever, 'kind'>): void {
    this.levers.push({ kind: 'setting', ...lever });
  }

  /** Marks a file or folder as an administrator's, so that no fix edits it. */
  managed(path: string): string {
    this.managedPaths.add(path);
    return path;
  }

  count(text: string): number {
    return this.context.counter.text(text);
  }

  /** For text that is not sent up front, which no counter may send anywhere. Most of these figures are never shown. */
  countLoaded(text: string): () => number {
    return () => this.context.counter.offline.text(text);
  }

  size(size: Size): number {
    return tokensOfSize(size, this.context.model.tokenizer);
  }

  scopeOf(path: string): Scope {
    const { root, host } = this.context;
    return isInside(root, path) && !(isInside(root, host.home) && /^\.[^/]/.test(relativeSlashed(host.home, path)))
      ? 'project'
      : 'user';
  }

  isManaged(path: string): boolean {
    return [...this.managedPaths].some((managed) => isInside(managed, path));
  }

  nameOf(path: string): string {
    const { namedFrom, host } = this.context;
    if (this.scopeOf(path) === 'project') return relativeSlashed(namedFrom, path);
    return isInside(host.home, path) ? `~/${relativeSlashed(host.home, path)}` : toSlashes(path);
  }

  /** A variable's value. Reading one that is set records that it changed the count. */
  variable(name: string): string | undefined {
    const value = this.context.host.env[name];
    if (value) this.variables.add(name);
    return value || undefined;
  }

  read(path: string): TextFile | undefined {
    const file = this.context.tree.read(path);
    if (!file || 'text' in file) return file;
    this.refuse(startOfFile(path), `cannot be counted: ${file.problem}`);
    return undefined;
  }

  readAll(paths: readonly string[]): TextFile[] {
    return paths.flatMap((path) => this.read(path) ?? []);
  }

  /** For a file that is past one of our limits, and that the client may well send. */
  refuse(source: Location, complaint: string): void {
    if (!this.brokenPaths.has(source.path)) this.addUnmeasured(this.nameOf(source.path), `it ${complaint}`, source);
    this.reportBroken(source, complaint);
  }

  /** The document, unless it is missing or the client rejects it. `consequence` says what that loses. */
  readJson(path: string, dialect: JsonDialect, consequence: string): DataDocument | undefined {
    const file = this.read(path);
    return file && this.accept(parseJson(file, dialect), consequence, trailingCommaFixes(file, dialect));
  }

  readToml(path: string, consequence: string): DataDocument | undefined {
    const file = this.read(path);
    return file && this.accept(parseToml(file), consequence);
  }

  accept(document: DataDocument, consequence: string, fixes?: readonly Fix[]): DataDocument | undefined {
    const { file, problem } = document;
    if (problem)
      return void this.reject(locate(file, restOfLine(file.text, problem.offset)), consequence, problem.message, fixes);
    this.settings.push(document.value);
    return document;
  }

  reject(source: Location, consequence: string, cause: string, fixes?: readonly Fix[]): void {
    this.reportBroken(source, `is rejected by ${this.clientLabel}, ${consequence}: ${cause}`, fixes);
  }

  reportBroken(source: Location, complaint: string, fixes?: readonly Fix[]): void {
    if (this.brokenPaths.has(source.path)) return;
    this.brokenPaths.add(source.path);
    const name = this.nameOf(source.path);
    this.reportOn('broken-file', name, source, `${name} ${complaint}.`, fixes);
  }

  readFolder(folder: string, wanted: (name: string) => boolean, depth?: number): TextFile[] {
    return this.readAll(this.files(folder, wanted, depth));
  }

  files(folder: string, wanted: (name: string) => boolean, depth?: number): readonly string[] {
    return this.filesOf(folder, walk(this.context.tree, folder, wanted, depth));
  }

  glob(folder: string, pattern: string): readonly string[] {
    return this.filesOf(folder, glob(this.context.tree, folder, pattern));
  }

  private filesOf(folder: string, { files, problem }: Walk): readonly string[] {
    if (!problem) return files;
    const [name, reason] = [`${this.nameOf(folder)}/`, `Not read to the end: ${problem}.`];
    this.add({ kind: 'instruction', name, load: 'always', tokens: null, source: startOfFile(folder), reason });
    return files;
  }
}
