import { basename, dirname } from 'node:path';
import { unique } from '../base/collections';
import { lazy } from '../base/memo';
import type { Place } from '../clients/client';
import { allClients } from '../clients/registry';
import type { Setup } from '../clients/setup';
import { stemOf } from '../files/paths';
import { readIfPossible, type FileTree } from '../files/tree';
import { walk } from '../files/walk';
import { sectionsOf } from '../formats/markdown';
import { isSourceFile } from '../source/languages';
import type { Opinions } from '../lint/opinions';
import type { Finding } from '../report/finding';
import type { Choice, ScannedItem } from '../report/item';
import type { Analysis } from './analysis';
import { setupOfOther } from './otherClients';

/** The workspace beyond one analysis. */
export interface Surroundings {
  /** What a client that starts in this folder sees, whatever the scope. */
  placeIn(folder: string): Place;
  /** For a search of the whole project, which the editor must not watch. */
  readonly unwatched: FileTree;
  readonly stored: StoredEvidence;
}

/** How what the features have stored joins the analysis. */
export interface StoredEvidence {
  opinions(analysis: Analysis, choices: readonly Choice[]): Opinions | undefined;
  findings(analysis: Analysis, linted: readonly Finding[]): Finding[];
}

export type NameKind = 'server' | 'subject' | 'item' | 'heading' | 'model';

/** The names that the workspace has, for any client. The other clients are read only for a name that this one lacks. */
export class KnownNames {
  private readonly everySetup: () => readonly Setup[];
  private readonly toolFileStems: () => ReadonlySet<string>;

  constructor(
    private readonly analysis: Analysis,
    surroundings: Surroundings,
  ) {
    const { place, project } = analysis;
    this.everySetup = lazy(() =>
      unique([place.cwd, dirname(project.path)])
        .map((folder) => surroundings.placeIn(folder))
        .flatMap((start) => allClients(project).map((client) => setupOfOther(analysis, client, start))),
    );
    const mayHoldTools = (name: string): boolean => isSourceFile(name) || /\.(jsonc?|ya?ml)$/i.test(name);
    this.toolFileStems = lazy(() => new Set(walk(surroundings.unwatched, place.root, mayHoldTools).files.map(stemOf)));
  }

  has(kind: NameKind, matches: (name: string) => boolean): boolean {
    return this.inAnySetup((setup) => namesOf(kind, setup, setup.items).some(matches));
  }

  /** The names to suggest. Under a narrower scope, none is from the home folder. */
  list(kind: NameKind): string[] {
    const {
      request: { scope = 'all' },
      sharing,
    } = this.analysis;
    const isShown = (item: ScannedItem): boolean =>
      scope === 'shared'
        ? item.scope === 'project' && sharing.of(item) === 'shared'
        : item.scope === 'project' || (item.scope === 'user' && scope === 'all');
    return unique(this.everySetup().flatMap((setup) => namesOf(kind, setup, setup.items.filter(isShown))));
  }

  /** Whether a server without a catalog could have such a tool; without a name, any server. */
  isUnmeasured(server?: string): boolean {
    return this.inAnySetup(({ items }) =>
      items.some(
        ({ kind, name, tokens, load }) =>
          kind === 'server' &&
          (server === undefined ? tokens === null : name === server && (tokens === null || load === 'never')),
      ),
    );
  }

  /** The names in a file that cannot be parsed are lost to every client, and that file has its own finding. */
  isInBrokenFile(name: string): boolean {
    return this.inAnySetup(({ findings, context }) =>
      findings.some(
        ({ rule, source }) =>
          rule === 'broken-file' &&
          source !== undefined &&
          source.path !== this.analysis.project.path &&
          readIfPossible(context.tree, source.path)?.text.includes(name),
      ),
    );
  }

  isSubjectOfFinding(name: string): boolean {
    return this.inAnySetup(
      ({ findings, clientLabel }) => name === clientLabel || findings.some(({ subjects }) => subjects.includes(name)),
    );
  }

  /** Tools of a saved catalog or of an open file take the file's base name as their server's. */
  isToolFile(server: string): boolean {
    return this.toolFileStems().has(server);
  }

  private inAnySetup(test: (setup: Setup) => boolean): boolean {
    return test(this.analysis.setup) || this.everySetup().some(test);
  }
}

function namesOf(kind: NameKind, setup: Setup, items: readonly ScannedItem[]): string[] {
  if (kind === 'model') return [setup.context.model.id];
  return items.flatMap((item) => {
    const { id, name, server, file } = item;
    if (kind === 'server') return server ?? [];
    if (kind === 'heading') return file ? sectionsOf(file).map(({ title }) => title) : [];
    const subject = item.kind === 'tool' ? `${server}/${name}` : (item.choice?.subject ?? name);
    if (kind === 'item') return [name, id, subject, server ?? name, file ? basename(file.path) : name];
    const prompts = setup.servers.find(({ itemId }) => itemId === id)?.catalog?.prompts ?? [];
    return [subject, server ?? name, ...prompts.map((prompt) => `${name}/${prompt.name}`)];
  });
}
