import { basename, dirname, resolve } from 'node:path';
import { groupBy } from '../base/collections';
import { asStrings, type KeyPath } from '../base/values';
import { serverKey, serverOfKey } from '../project/ceilingKeys';
import { allClients } from '../clients/registry';
import { readIfPossible, type FileTree } from '../files/tree';
import { glob, walk } from '../files/walk';
import { locateKey } from '../formats/document';
import { sectionsOf, slugOf } from '../formats/markdown';
import { isSourceFile } from '../source/languages';
import { didYouMean, nearestName, nearestPath } from '../project/nearest';
import { findingOf, type Finding } from '../report/finding';
import { RULE_IDS } from '../report/rules';
import { MODEL_IDS, normaliseModelId, resolveModel } from '../tokens/models';
import type { Analysis } from './analysis';
import { KnownNames, type Surroundings } from './knownNames';
import { collectionOf, otherNamesOf } from './lintInput';
import { packageNameOf, packageOf, serverNameOf } from './serverNames';

/** Under `ignore` only: the reason for removing a ceiling, whose subjects are gone by their nature. */
const REMOVED_CEILING = 'ceiling';

/** What a name should have been, and the nearest such name. */
interface Miss {
  readonly noun: string;
  readonly nearest?: string;
  readonly remedy?: string;
}

type Lookup = (name: string) => Miss | undefined;

/**
 * A warning for each name in the project file that matches nothing. `client` and an agent's paths are errors elsewhere.
 * A dismissal may name the subject of any finding, so without `found` those are not checked.
 */
export function unknownNames(analysis: Analysis, surroundings: Surroundings, found?: readonly Finding[]): Finding[] {
  const { document, problem, settings, path } = analysis.project;
  // A section that was dropped may hold what the others name.
  if (!document || problem) return [];
  const names = new Names(analysis, found ?? [], surroundings);
  const check = (keys: KeyPath, name: string, lookup: Lookup): Finding[] => {
    const miss = lookup(name);
    if (!miss) return [];
    const message = `"${name}" under "${keys[0]}" in ${basename(path)} matches no ${miss.noun}.${didYouMean(miss.nearest)}${miss.remedy ?? ''}`;
    return [findingOf({ rule: 'unknown-name', message, subjects: [name], source: locateKey(document, keys) })];
  };
  return [
    ...Object.entries(settings.agents ?? {}).flatMap(([name, { model, window }]) =>
      model && !window ? check(['agents', name, 'model'], model, names.agentModel) : [],
    ),
    ...asStrings(settings.sources).flatMap((pattern, index) => check(['sources', index], pattern, names.source)),
    ...Object.keys(settings.models ?? {}).flatMap((id) => check(['models', id], id, names.overriddenModel)),
    ...Object.entries(settings.ceilings ?? {}).flatMap(([key, { model }]) => [
      ...check(['ceilings', key], key, names.ceiling),
      ...(model ? check(['ceilings', key, 'model'], model, names.ceilingModel) : []),
    ]),
    ...(settings.unmeasured ?? []).flatMap(({ server }, index) =>
      check(['unmeasured', index, 'server'], server, names.unmeasured),
    ),
    ...(settings.upfront ?? []).flatMap(({ item }, index) => check(['upfront', index, 'item'], item, names.item)),
    ...(settings.ignore ?? []).flatMap(({ rule, subjects }, index) => {
      if (!found || rule === REMOVED_CEILING) return [];
      // The last subject of this rule is the very name that matches nothing.
      const existing = rule === 'unknown-tool' || rule === 'unknown-name' ? subjects?.slice(0, -1) : subjects;
      return [
        ...check(['ignore', index, 'rule'], rule, (name) => names.rule(name, [REMOVED_CEILING])),
        ...(existing ?? []).flatMap((subject, place) =>
          check(['ignore', index, 'subjects', place], subject, names.subject),
        ),
      ];
    }),
    ...Object.keys(settings.rules ?? {}).flatMap((rule) => check(['rules', rule], rule, names.rule)),
  ].sort((a, b) => (a.source?.line ?? 0) - (b.source?.line ?? 0));
}

/** One lookup for each kind of name. */
class Names {
  private readonly known: KnownNames;
  private readonly folder: string;
  private readonly tree: FileTree;

  constructor(
    private readonly analysis: Analysis,
    private readonly found: readonly Finding[],
    private readonly surroundings: Surroundings,
  ) {
    this.known = new KnownNames(analysis, surroundings);
    this.folder = dirname(analysis.project.path);
    this.tree = surroundings.placeIn(this.folder).tree;
  }

  readonly rule = (name: string, more: readonly string[] = []): Miss | undefined =>
    among('rule', name, [...RULE_IDS, ...more]);

  readonly source: Lookup = (pattern) => {
    const { files, problem } = glob(this.tree, this.folder, pattern);
    return files.length > 0 || problem ? undefined : { noun: 'file', nearest: this.nearestFile(pattern) };
  };

  readonly server: Lookup = (name) =>
    this.known.has('server', (server) => server === name) || this.known.isInBrokenFile(name)
      ? undefined
      : { noun: 'server', nearest: nearestName(name, this.known.list('server')) };

  readonly unmeasured: Lookup = (name) =>
    Object.values(this.analysis.project.settings.agents ?? {}).some(({ system, tools }) =>
      [system, tools].flatMap(asStrings).includes(name),
    )
      ? undefined
      : this.server(name);

  readonly ceiling: Lookup = (key) => {
    const server = serverOfKey(key);
    if (server !== undefined) {
      const miss = this.server(server);
      return miss && { ...miss, nearest: miss.nearest && serverKey(miss.nearest) };
    }
    const miss = among(
      'client',
      key,
      allClients(this.analysis.project).map(({ id }) => id),
    );
    return miss && (this.known.list('server').includes(key) ? { ...miss, nearest: serverKey(key) } : miss);
  };

  readonly agentModel: Lookup = (written) => {
    const listed = Object.keys(this.analysis.project.settings.models ?? {}).map(normaliseModelId);
    const miss = among('known model', normaliseModelId(written), [...MODEL_IDS, ...listed]);
    return miss && { ...miss, remedy: ' If the name is right, give its window under "models".' };
  };

  readonly ceilingModel: Lookup = (written) => {
    const miss = this.agentModel(written);
    return miss && !this.isInUse(written) ? miss : undefined;
  };

  readonly overriddenModel: Lookup = (written) => {
    const ofCeilings = Object.values(this.analysis.project.settings.ceilings ?? {}).flatMap(({ model }) => model ?? []);
    const { id, known } = resolveModel(written);
    if (known || ofCeilings.map(normaliseModelId).includes(id) || this.isInUse(written)) return undefined;
    return {
      noun: 'model that is known or in use',
      nearest: nearestName(id, [...this.known.list('model'), ...MODEL_IDS]),
    };
  };

  readonly subject: Lookup = (name) => {
    const { known, analysis } = this;
    const { choices } = analysis.lintInput();
    const linted = choices.map(({ subject }) => subject);
    if (
      linted.includes(name) ||
      choices.some(
        (choice) =>
          [choice.group, collectionOf(choice)].includes(name) || otherNamesOf(choice).some(([other]) => other === name),
      ) ||
      RULE_IDS.some((id) => id === name) ||
      this.found.some(({ subjects }) => subjects.includes(name))
    )
      return undefined;
    if (this.isFile(name) || known.has('subject', (it) => it === name) || known.isSubjectOfFinding(name))
      return undefined;
    const [, server = name] = /^(.+)\/[^/]+$/.exec(name) ?? [];
    if (known.isInBrokenFile(server)) return undefined;
    const isRead = (): boolean =>
      linted.some((it) => it.startsWith(`${server}/`)) || known.has('server', (it) => it === server);
    if (server !== name && (known.isUnmeasured(server) || (!isRead() && known.isToolFile(server)))) return undefined;
    if (this.isInSource(server, name.slice(server.length + 1))) return undefined;
    const onUnmeasured = known
      .list('server')
      .filter((it) => server !== name && known.isUnmeasured(it))
      .map((it) => it + name.slice(server.length));
    const nearest = nearestName(name, [...linted, ...known.list('subject'), ...onUnmeasured]);
    return { noun: 'tool, skill, server or file', nearest: nearest ?? this.nearestFile(name) };
  };

  /** A name, an id or a path; a heading; or a file and its heading, with `#` between them. */
  readonly item: Lookup = (written) => {
    const { known } = this;
    const [, name = '', heading] = /^(?:move:|map:|scope:)?(?:\.\/)?([^#]*)(?:#+\s*(.*))?$/s.exec(written) ?? [];
    const file = readIfPossible(this.tree, resolve(this.folder, name));
    const isNamed = (wanted: string): boolean => known.has('item', (it) => it === wanted || it.endsWith(`/${wanted}`));
    if (heading !== undefined && (file || name === '' || isNamed(name))) {
      const titles = file && sectionsOf(file).map(({ title }) => title);
      if (titles ? titles.some(isHeading(heading)) : known.has('heading', isHeading(heading))) return undefined;
      const nearest = nearestName(slugOf(heading), (titles ?? known.list('heading')).map(slugOf));
      return isNamed(written) ? undefined : { noun: 'heading', nearest: nearest && `${name}#${nearest}` };
    }
    if (file || isNamed(name) || known.has('heading', isHeading(name)) || known.isInBrokenFile(name)) return undefined;
    const [, server] = /^(?:tool:)?(.+)\/[^/]+$/.exec(name) ?? [];
    if (server !== undefined && known.isUnmeasured(server)) return undefined;
    const nearest = this.nearestFile(name) ?? nearestName(name, [...known.list('item'), ...known.list('heading')]);
    // A plain word that resembles nothing may be a tool that no catalog lists yet.
    if (nearest === undefined && /^[\w-]+$/.test(name) && known.isUnmeasured()) return undefined;
    return { noun: 'item', nearest: nearest && (heading === undefined ? nearest : `${nearest}#${heading}`) };
  };

  /** The editor lints any open file, so a dismissal may be about one that is not read now. */
  private isInSource(server: string, tool: string): boolean {
    const { unwatched } = this.surroundings;
    const { root } = this.analysis.place;
    const files = walk(unwatched, root, isSourceFile).files.flatMap((path) => readIfPossible(unwatched, path) ?? []);
    return [...groupBy(files, ({ path }) => packageOf(unwatched, root, path))].some(
      ([folder, own]) =>
        own.some(({ text }) => tool === '' || (text.includes(tool) && text.split(/[^\w-]+/).includes(tool))) &&
        (packageNameOf(unwatched, root, folder) === server ||
          own.some((file) => serverNameOf(unwatched, root, file) === server)),
    );
  }

  private isInUse(model: string): boolean {
    return this.known.has('model', (id) => id === normaliseModelId(model));
  }

  private isFile(name: string): boolean {
    return this.tree.kind(resolve(this.folder, name)) === 'file';
  }

  private nearestFile(pattern: string): string | undefined {
    return nearestPath(this.analysis.place.tree, this.folder, pattern);
  }
}

function among(noun: string, name: string, names: readonly string[]): Miss | undefined {
  return names.includes(name) ? undefined : { noun, nearest: nearestName(name, names) };
}

/** By its title or its anchor. The anchor of a repeated heading ends in a number. */
function isHeading(written: string): (title: string) => boolean {
  const lettersOf = (text: string): string => slugOf(text).replace(/[-_]/g, '');
  const spellings = [written, written.replace(/-\d+$/, '')].map(lettersOf);
  return (title) => spellings.includes(lettersOf(title));
}
