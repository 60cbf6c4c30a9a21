import { dirname, join } from 'node:path';
import picomatch from 'picomatch';
import { LIMITS } from '../../base/limits';
import { asString, valueAt } from '../../base/values';
import { formatCount } from '../../base/wording';
import { HOSTILE_PATTERN, limitedMatcher } from '../../files/matcher';
import { ancestors, isInside, relativeSlashed, resolveWritten, toSlashes } from '../../files/paths';
import { readIfPossible, type TextFile } from '../../files/tree';
import { TOO_COMPLEX } from '../../formats/document';
import type { Edit } from '../../formats/edits';
import { locate } from '../../formats/text';
import type { ItemKind, ScannedItem } from '../../report/item';
import type { Size } from '../../tokens/counter';
import {
  addInstructionsHeader,
  addSentFile,
  addUnsentFile,
  reportHidden,
  reportLinkAsText,
} from '../shared/instructions';
import { isMarkdown } from '../shared/listed';
import type { Scan } from '../shared/scan';
import { isImportable } from './importable';
import { instructionText } from './markdown';
import { has } from './releases';
import { reportUnscopedRule, rulePaths } from './rules';
import type { Settings } from './settings';
import { isAroundWorktree } from './worktree';

const HEADER: Size = [82, 52, 45];
/** The label around each file's path, and the gap before the next file. */
const FILE_LABEL: Size = [20, 15, 13];
const INLINE_NAME = '<managed-settings>';
const SENT_ELSEWHERE = 'The same file is already sent under another name.';
const MOST_HOPS = 4;
const MOST_BYTES = 4 * 1024 * 1024;

const TOO_MANY = `is counted without some imports: the limit is ${formatCount(LIMITS.imports)}`;

interface Reach {
  readonly kind: ItemKind;
  /** The user's own files may import from anywhere. */
  readonly personal: boolean;
  readonly hops: number;
  /** Reached from a rule, where each file's own `paths` decide when it loads. */
  readonly viaRule?: boolean;
  readonly importer?: TextFile;
}

export function scanInstructions(scan: Scan, settings: Settings): void {
  if (settings.variable('CLAUDE_CODE_DISABLE_CLAUDE_MDS')) return;
  const loader = new Loader(scan, settings);
  const top = (kind: ItemKind, personal: boolean): Reach => ({ kind, personal, hops: 0, viaRule: kind === 'rule' });
  const loadRules = (folder: string, personal: boolean): void => {
    for (const path of scan.files(join(folder, 'rules'), isMarkdown)) loader.load(path, top('rule', personal));
  };
  const folders = ancestors(scan.context.cwd).reverse();
  const mains: TextFile[] = [];
  const loadMain = (path: string): void => {
    const file = loader.load(path, top('instruction', false));
    if (file) mains.push(file);
  };

  loader.load(join(settings.managedFolder, 'CLAUDE.md'), top('instruction', false));
  loader.sendManagedText();
  loadRules(join(settings.managedFolder, '.claude'), false);
  loader.load(join(settings.folder, 'CLAUDE.md'), top('instruction', true));
  loadRules(settings.folder, true);
  // A worktree has its own copy of what is committed in the checkout around it.
  const committed = folders.filter((folder) => !isAroundWorktree(scan.context, folder));
  // Once CLAUDE_CONFIG_DIR replaces `~/.claude`, that folder is read only if the project includes the home folder.
  const { host, cwd, gitRoot = cwd } = scan.context;
  const isReplaced = (folder: string): boolean =>
    folder === host.home && join(folder, '.claude') !== settings.folder && !isInside(gitRoot, folder);
  for (const folder of folders) {
    if (committed.includes(folder)) loadMain(join(folder, 'CLAUDE.md'));
    if (committed.includes(folder) && !isReplaced(folder)) {
      loadMain(join(folder, '.claude', 'CLAUDE.md'));
      loadRules(join(folder, '.claude'), false);
    }
    loadMain(join(folder, 'CLAUDE.local.md'));
  }

  const mode = ['cc-plugin-agents-md@builtin', 'agents-md@builtin']
    .map((id) => valueAt(settings.user, ['pluginConfigs', id, 'options', 'instructionFiles']))
    .find(Boolean);
  const hider = mode === 'claude-md-and-agents-md' ? undefined : mains.at(-1);
  const candidates = committed.flatMap((folder) => [
    join(folder, 'AGENTS.md'),
    ...(isReplaced(folder) ? [] : [join(folder, '.claude', 'AGENTS.md')]),
  ]);
  for (const path of candidates.filter((candidate) => dirname(candidate) !== settings.folder)) {
    if (!has('agentsMd', scan.context.version))
      hide(scan, loader.skip(path, 'This release of Claude Code does not read AGENTS.md.'), mains, loader);
    else if (mode === 'claude-md') loader.skip(path, 'Your settings turn AGENTS.md off.');
    else if (hider)
      hide(scan, loader.skip(path, `Hidden by ${scan.nameOf(hider.path)}, which does not import it.`), mains, loader);
    else loader.load(path, top('instruction', false));
  }
  loader.finish();
}

function hide(scan: Scan, hidden: TextFile | undefined, mains: readonly TextFile[], loader: Loader): void {
  const hider = mains.find((file) => dirname(file.path) === dirname(hidden?.path ?? '')) ?? mains.at(-1);
  if (!hidden || !hider || loader.linksAsText.has(hider) || scan.scopeOf(hidden.path) !== 'project') return;
  const line = `@${relativeSlashed(dirname(hider.path), hidden.path).replaceAll(' ', '\\ ')}`;
  const canImport = scan.scopeOf(hider.path) === 'project' && isInside(scan.context.cwd, hidden.path);
  const edits: Edit[] = [{ type: 'append-text', path: hider.path, text: line }];
  const name = scan.nameOf(hider.path);
  const fixes = canImport ? [{ title: `Import it from ${name}`, edits }] : undefined;
  reportHidden(scan, hidden, `${name} hides it and does not import it.`, fixes);
}

/** Loads each file once, with its imports after it. */
class Loader {
  readonly linksAsText = new Set<TextFile>();
  private readonly loaded = new Set<string>();
  /** The paths that have an item, as they were reached. */
  private readonly listed = new Set<string>();
  private readonly skipped = new Map<string, { file: TextFile; reason: string; kind: ItemKind }>();
  private readonly sent: ScannedItem[] = [];
  private readonly isExcluded: (path: string) => boolean = () => false;
  private imports = 0;

  constructor(
    private readonly scan: Scan,
    private readonly settings: Settings,
  ) {
    const patterns = settings.list('claudeMdExcludes').filter((pattern) => pattern !== '' && pattern.length < 1000);
    const giveUp = (): void => scan.addUnmeasured('claudeMdExcludes', HOSTILE_PATTERN);
    if (patterns.length > 0)
      this.isExcluded = limitedMatcher(patterns, () => picomatch(patterns, { dot: true }), giveUp);
  }

  /** Gives the file if this call made the client send it. */
  load(path: string, reach: Reach): TextFile | undefined {
    const { scan } = this;
    const file = scan.read(path);
    if (!file) return undefined;
    const real = scan.context.tree.realPath(path);
    if (this.loaded.has(real)) {
      if (!reach.importer) this.skip(path, SENT_ELSEWHERE, reach.kind);
      return undefined;
    }
    const refusal = this.refusal(file, real, reach);
    const { text, imports, parsed } = instructionText(file);
    if (refusal !== undefined || text === '') return void this.skip(path, refusal ?? 'It is empty.', reach.kind);
    this.loaded.add(real);
    this.listed.add(path);
    this.skipped.delete(path);
    if (!parsed) scan.refuse(locate(file), `is counted without its imports: ${TOO_COMPLEX}`);

    const scope = reach.viaRule ? rulePaths(file) : [];
    if (scope.length > 0)
      addUnsentFile(scan, file, 'conditional', `Loaded when a file matching ${scope.join(', ')} is read.`, reach.kind);
    else this.send(file, text, reach);
    for (const written of imports) this.follow(written, file, real, reach);
    return file;
  }

  /** Lists a file as not loaded, unless something loads it after all. Gives it if it is not sent under any name. */
  skip(path: string, reason: string, kind: ItemKind = 'instruction'): TextFile | undefined {
    const file = readIfPossible(this.scan.context.tree, path);
    if (!file || this.listed.has(path)) return undefined;
    const isSent = this.loaded.has(this.scan.context.tree.realPath(path));
    this.skipped.set(path, { file, kind, reason: isSent ? SENT_ELSEWHERE : reason });
    return isSent || this.isExcluded(toSlashes(path)) ? undefined : file;
  }

  /** The `claudeMd` setting is sent as it is written. */
  sendManagedText(): void {
    const { scan, settings } = this;
    const text = asString(settings.policy.claudeMd)?.trim();
    if (!text) return;
    const wrapperTokens = scan.size(FILE_LABEL) + scan.count(INLINE_NAME);
    const source = settings.sourceOf('claudeMd');
    this.sent.push(scan.addText('instruction', 'claudeMd in managed settings', text, { wrapperTokens, source }));
  }

  finish(): void {
    for (const { file, reason, kind } of this.skipped.values()) addUnsentFile(this.scan, file, 'never', reason, kind);
    addInstructionsHeader(this.scan, this.scan.size(HEADER), this.sent);
  }

  private refusal(file: TextFile, real: string, { personal, hops, kind }: Reach): string | undefined {
    const { cwd, tree } = this.scan.context;
    if (!isInside(this.settings.managedFolder, file.path) && this.isExcluded(toSlashes(file.path)))
      return 'Excluded by claudeMdExcludes.';
    if (hops > MOST_HOPS) return `It is more than ${MOST_HOPS} imports deep.`;
    if (!isImportable(file.path)) return 'Claude Code does not import this kind of file.';
    if (file.bytes > MOST_BYTES) return 'Claude Code skips files larger than 4 MiB.';
    const leavesFolder = (hops > 0 || (kind === 'rule' && real !== file.path)) && !isInside(tree.realPath(cwd), real);
    const isApproved = personal || this.settings.projectState('hasClaudeMdExternalIncludesApproved') === true;
    return leavesFolder && !isApproved
      ? 'It is outside the working folder, and such imports have not been approved.'
      : undefined;
  }

  private send(file: TextFile, text: string, { kind, importer, viaRule }: Reach): void {
    const { scan } = this;
    const wrapperTokens = scan.size(FILE_LABEL) + scan.count(scan.context.sentPath(file.path));
    const reason = importer && `Imported by ${scan.nameOf(importer.path)}.`;
    this.sent.push(addSentFile(scan, file, { kind, text, wrapperTokens, reason }));
    if (viaRule) reportUnscopedRule(scan, file, importer);
    if (reportLinkAsText(scan, file, (target) => `@${target.replaceAll(' ', '\\ ')}`)) this.linksAsText.add(file);
  }

  private follow(written: string, importer: TextFile, real: string, reach: Reach): void {
    const { tree, host } = this.scan.context;
    // Punctuation is taken for the sentence's only after a Markdown file.
    const candidates = [written, written.replace(/(?<=\.md)[.,;:!?)\]}]+$/i, '')].map((path) =>
      resolveWritten(path, dirname(real), host.home),
    );
    const path = candidates.find((candidate) => tree.kind(candidate) === 'file');
    if (path === undefined) return;
    if (++this.imports <= LIMITS.imports) this.load(path, { ...reach, kind: 'import', hops: reach.hops + 1, importer });
    else this.scan.refuse(locate(importer), TOO_MANY);
  }
}
