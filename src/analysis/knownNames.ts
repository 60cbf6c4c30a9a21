import { basename, dirname } from 'node:path';
import { groupBy, unique } from '../base/collections';
import { lazy } from '../base/memo';
import { allClients } from '../clients/registry';
import type { Setup } from '../clients/setup';
import { restricted } from '../files/overlay';
import { relativeSlashed, stemOf } from '../files/paths';
import { readIfPossible } from '../files/tree';
import { walk } from '../files/walk';
import { sectionsOf } from '../formats/markdown';
import type { ScannedItem } from '../report/item';
import { isSourceFile } from '../source/languages';
import type { Analysis } from './analysis';
import { setupOfOther } from './otherClients';
import { roleOf } from './ownCode';
import { packageNameOf, packageOf, serverNameOf } from './serverNames';

type NameKind = 'server' | 'subject' | 'item' | 'heading' | 'model';

/** The names that the workspace has, for any client. The other clients are read only for a name that this one lacks. */
export class KnownNames {
  readonly place = lazy(() => this.analysis.placeIn(dirname(this.analysis.project.path)));
  private readonly everySetup = lazy(() => {
    const { place, project, placeIn } = this.analysis;
    return unique([place.cwd, dirname(project.path)])
      .map(placeIn)
      .flatMap((start) => allClients(project).map((client) => setupOfOther(this.analysis, client, start)));
  });
  private readonly toolFiles = lazy(() => {
    const { tree, root } = this.place();
    // The editor watches all that is searched, so what a build writes is left out.
    const isWritten = (path: string): boolean => roleOf(`${relativeSlashed(root, path)}/`) !== 'built';
    return walk(restricted(tree, isWritten), root, (name) => isSourceFile(name) || /\.(jsonc?|ya?ml)$/i.test(name))
      .files;
  });

  constructor(private readonly analysis: Analysis) {}

  has(kind: NameKind, wanted: string | ((name: string) => boolean)): boolean {
    const matches = typeof wanted === 'string' ? (name: string): boolean => name === wanted : wanted;
    return this.inAnySetup((setup) => namesOf(kind, setup, setup.items).some(matches));
  }

  /** The names to suggest. Under a narrower scope, none is from the home folder. */
  list(kind: NameKind): string[] {
    const { request, sharing } = this.analysis;
    const isShown = (item: ScannedItem): boolean => item.scope !== 'built-in' && sharing.isInScope(item, request.scope);
    return unique(this.everySetup().flatMap((setup) => namesOf(kind, setup, setup.items.filter(isShown))));
  }

  /** Whether a server without a catalog could have such a tool; without a name, any server. */
  isUnmeasured(server?: string): boolean {
    const fits = ({ name, tokens, load }: ScannedItem): boolean =>
      server === undefined ? tokens === null : name === server && (tokens === null || load === 'never');
    return this.inAnySetup(({ items }) => items.some((item) => item.kind === 'server' && fits(item)));
  }

  /** The names in a file that cannot be parsed are lost to every client, and that file has its own finding. */
  isInBrokenFile(name: string): boolean {
    return this.inAnySetup(({ findings, context }) =>
      findings
        .flatMap(({ rule, source }) => (rule === 'broken-file' && source ? source.path : []))
        .some((path) => path !== this.analysis.project.path && readIfPossible(context.tree, path)?.text.includes(name)),
    );
  }

  isSubjectOfFinding(name: string): boolean {
    return this.inAnySetup(
      ({ findings, clientLabel }) => name === clientLabel || findings.some(({ subjects }) => subjects.includes(name)),
    );
  }

  /** Tools of a saved catalog or of an open file take the file's base name as their server's. */
  isToolFile(server: string): boolean {
    return this.toolFiles().some((path) => stemOf(path) === server);
  }

  /** The editor lints any open file, so a dismissal may be about one that is not read now. */
  isInSource(server: string, tool: string): boolean {
    const { tree, root } = this.place();
    const files = this.toolFiles().flatMap((path) => (isSourceFile(path) && readIfPossible(tree, path)) || []);
    return [...groupBy(files, ({ path }) => packageOf(tree, root, path))].some(
      ([folder, own]) =>
        own.some(({ text }) => tool === '' || (text.includes(tool) && text.split(/[^\w-]+/).includes(tool))) &&
        (packageNameOf(tree, root, folder) === server || own.some((file) => serverNameOf(tree, root, file) === server)),
    );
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
