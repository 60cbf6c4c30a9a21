import { dirname, resolve } from 'node:path';
import { groupBy, unique } from '../base/collections';
import { asStrings } from '../base/values';
import { distinctTools, locateTool } from '../clients/own/code';
import { codeOfAgents } from '../clients/own/entries';
import type { Setup } from '../clients/setup';
import { isInside, relativeSlashed, stemOf } from '../files/paths';
import type { TextFile } from '../files/tree';
import { glob } from '../files/walk';
import { sourceReaderFor, type SourceTool } from '../source';
import { isSourceFile } from '../source/languages';
import { locate, startOfFile, type Location } from '../formats/text';
import type { ProjectFile } from '../project/projectFile';
import { findingOf, type Finding } from '../report/finding';
import type { Choice, ScannedItem } from '../report/item';
import { findDescriptions, isSearchable } from './descriptionSearch';
import { roleOf } from './ownCode';
import { serverNameOf, serversOfFiles } from './serverNames';
import { filesBeside } from './sourceSearch';

/** A tool as the workspace's own code defines it. */
export interface DefinedTool extends SourceTool {
  readonly file: TextFile;
  readonly source: Location;
  /** What findings call its server. */
  readonly group: string;
  /** The names that its file alone would give the server. */
  readonly formerGroups?: readonly string[];
  /** The same tool in a measured catalog or a tool file. */
  readonly item?: ScannedItem;
  /** The server that was measured before this file was last saved. */
  readonly staleServer?: string;
  /** Its file is listed under `sources`, or belongs to a server or to a tool file. */
  readonly isClaimed: boolean;
}

const TOO_LARGE = 'it is too large or too deeply nested to parse';
/** A description in one of these is most likely a saved copy. */
const DATA_FILE = /\.(?:jsonc?|ya?ml|lock|snap|golden)$/i;

/**
 * The tools in the listed sources, in the open files and the rest of their servers, and in the scripts that local
 * servers run, but for those that the agent counts from code.
 */
export async function definedTools(
  setup: Setup,
  project: ProjectFile,
  openFiles: readonly string[],
): Promise<{ tools: DefinedTool[]; findings: Finding[] }> {
  const { root, tree } = setup.context;
  const scripts = setup.servers.flatMap(({ definition: { launch } }) =>
    launch.transport === 'stdio' ? launch.args.filter(couldBePath).map((arg) => resolve(launch.cwd, arg)) : [],
  );
  const unlisted = [...scripts, ...openFiles]
    .filter(isSourceFile)
    .map((path) => tree.realPath(path))
    .filter((path) => isInside(root, path) && roleOf(relativeSlashed(root, path)) !== 'built');
  const findings: Finding[] = [];
  // Sources are linted and not sent, so one that cannot be read leaves the total complete.
  const report = (subject: string, path: string, message: string): [] => {
    findings.push(findingOf({ rule: 'not-checked', message, subjects: [subject], source: startOfFile(path) }));
    return [];
  };
  const listed = asStrings(project.settings.sources).flatMap((pattern) => {
    const { files, problem } = glob(tree, dirname(project.path), pattern);
    if (problem) report(pattern, project.path, `The search for ${pattern} ended early: ${problem}.`);
    return files;
  });
  // A file that is merely open may be any large script, and is nothing to complain of.
  const passOver = (path: string, why: string): [] =>
    listed.includes(path)
      ? report(setup.nameOf(path), path, `The tools in ${setup.nameOf(path)} are not checked: ${why}.`)
      : [];
  const read = (path: string): TextFile[] => {
    const file = tree.read(path);
    if (!file) return [];
    return 'problem' in file ? passOver(path, file.problem) : [file];
  };
  const paths = unique([...listed.filter(isSourceFile), ...unlisted]);
  const placeOf = (source?: Location): string =>
    source ? [tree.realPath(source.path), source.line, source.column].join() : '';
  const counted = groupBy(paths.length > 0 ? setup.items : [], ({ source }) => placeOf(source));
  // The agent's files may give a tool another key than these files do.
  const isCounted = (tool: SourceTool): boolean =>
    (counted.get(placeOf(locateTool(tool))) ?? []).some(
      ({ kind, name }) => name === tool.definition.name || (kind === 'tool' && tool.variable !== undefined),
    );
  const toolsIn = async (wanted: readonly string[]): Promise<Map<TextFile, SourceTool[] | undefined>> => {
    const files = wanted.flatMap(read);
    const results = (await sourceReaderFor(wanted)).toolsTogether(files, tree);
    return new Map(files.map((file, index) => [file, results[index]?.tools.filter((tool) => !isCounted(tool))]));
  };
  const named = new Set([...listed, ...codeOfAgents(tree, project)]);
  const open = new Set(openFiles.map((path) => tree.realPath(path)));
  const opened = [...(await toolsIn(paths.filter((path) => open.has(path) && !named.has(path))))].flatMap(
    ([file, tools]) => (tools?.length ? file.path : []),
  );
  const beside = filesBeside(setup.context, opened)
    .map((path) => tree.realPath(path))
    .filter((path) => isInside(root, path));
  // The order decides where an entry for a whole server stands, so it must not depend on what is open.
  const found = await toolsIn(unique([...listed.filter(isSourceFile), ...[...unlisted, ...beside].sort()]));
  const configured = new Map(
    [...found].flatMap(([file, tools]) => (tools?.length ? [[file, serverOf(setup, file, tools)]] : [])),
  );
  const servers = serversOfFiles(tree, root, configured, [...found.keys()]);
  const parsed = [...found].flatMap(([file, tools]) => {
    if (!tools) return passOver(file.path, TOO_LARGE);
    const group = servers.get(file);
    const isConfigured = [...configured.values()].includes(group);
    return group === undefined ? [] : matched(setup, file, tools, group, isConfigured, listed.includes(file.path));
  });
  const known = new Set(parsed.map(({ item }) => item));
  const unplaced = setup.items.filter((item) => item.tool && !known.has(item));
  const others = unique(unplaced.length > 0 ? listed : [])
    .filter((path) => !isSourceFile(path) && !DATA_FILE.test(path) && roleOf(setup.nameOf(path)) !== 'test')
    .flatMap(read)
    .filter(({ validUtf8 }) => validUtf8)
    .flatMap((file) => (isSearchable(file) ? file : passOver(file.path, TOO_LARGE)));
  return { tools: [...distinctTools(parsed), ...sighted(setup, unplaced, others)], findings };
}

/** In a language without a parser, the measured tool is the truth, and the code only gives it a place. */
function sighted(setup: Setup, items: readonly ScannedItem[], files: readonly TextFile[]): DefinedTool[] {
  if (files.length === 0) return [];
  const itemOf = new Map(items.map((item) => [item.choice, item]));
  const choices = items.flatMap(({ choice }) => choice ?? []);
  return findDescriptions(choices, files).map(({ choice, file, passage, description, site }) => ({
    definition: { name: choice.name, description, inputSchema: choice.inputSchema ?? {} },
    nameSpan: { file, start: passage.start, end: passage.end },
    unread: [],
    site,
    file,
    group: choice.group,
    source: locate(file, passage),
    item: itemOf.get(choice),
    staleServer: ifStale(setup, choice.group, file),
    isClaimed: true,
  }));
}

function ifStale({ items }: Setup, server: string | undefined, file: TextFile): string | undefined {
  const measuredAt = items.find((item) => item.kind === 'server' && item.name === server)?.measuredAt;
  return measuredAt !== undefined && (file.savedAt ?? 0) > Date.parse(measuredAt) ? server : undefined;
}

/** An option or an address may hold a secret, which must not become a watched path. */
function couldBePath(argument: string): boolean {
  return !/^-|=|:\/\//.test(argument);
}

function matched(
  setup: Setup,
  file: TextFile,
  tools: readonly SourceTool[],
  group: string,
  isConfigured: boolean,
  isListed: boolean,
): DefinedTool[] {
  const server = isConfigured ? group : undefined;
  const own = new Map(
    setup.items.filter((item) => item.kind === 'tool' && item.server === server).map((item) => [item.name, item]),
  );
  const staleServer = ifStale(setup, server, file);
  const formerGroups = [stemOf(file.path), serverNameOf(setup.context.tree, setup.context.root, file)];
  return tools.map((tool) => ({
    ...tool,
    group,
    formerGroups,
    file,
    source: locateTool(tool),
    item: own.get(tool.definition.name),
    staleServer,
    isClaimed: isListed || server !== undefined,
  }));
}

/** The server that runs this file; else the one that has most of its tools' names, if it has half of them. */
function serverOf(setup: Setup, file: TextFile, tools: readonly SourceTool[]): string | undefined {
  const running = setup.servers.find(
    ({ definition: { launch } }) =>
      launch.transport === 'stdio' && launch.args.some((arg) => resolve(launch.cwd, arg) === file.path),
  );
  if (running) return running.definition.name;
  const names = new Set(tools.map(({ definition }) => definition.name));
  const servers = setup.items
    .filter((item) => item.kind === 'tool' && names.has(item.name))
    .map(({ server }) => server);
  const share = (server: string | undefined): number => servers.filter((other) => other === server).length / names.size;
  return unique(servers)
    .filter((server) => share(server) >= 0.5)
    .sort((a, b) => share(b) - share(a))[0];
}

/** What the code says now replaces what was measured, so that a fix clears its finding without measuring again. */
export function withDefinedTools(items: readonly ScannedItem[], defined: readonly DefinedTool[]): Choice[] {
  const byItem = new Map(defined.map((tool) => [tool.item, tool]));
  const measured = items.flatMap((item) => {
    const tool = item.choice?.site ? undefined : byItem.get(item);
    if (!item.choice || !tool) return item.choice ?? [];
    const { definition, source, site, unread, schemaSpan, formerGroups } = tool;
    return {
      ...item.choice,
      source,
      formerGroups,
      isForeign: false,
      ...(!unread.includes('description') && { description: definition.description ?? '', site }),
      ...(schemaSpan && { inputSchema: definition.inputSchema, schemaSite: schemaSpan }),
    };
  });
  const unmeasured = defined
    .filter(({ item }) => !item)
    .map(({ definition, group, formerGroups, source, site, unread, schemaSpan }): Choice => {
      const { name, description = '', inputSchema, outputSchema } = definition;
      return {
        subject: `${group}/${name}`,
        formerGroups,
        kind: 'tool',
        name,
        sentName: name,
        group,
        description,
        inputSchema,
        outputSchema,
        source,
        site,
        unread,
        schemaSite: schemaSpan,
      };
    });
  return [...measured, ...unmeasured];
}
