import { dirname, resolve } from 'node:path';
import { unique } from '../base/collections';
import { asStrings } from '../base/values';
import type { Scan } from '../clients/shared/scan';
import { isInside, stemOf } from '../files/paths';
import type { TextFile } from '../files/tree';
import { glob } from '../files/walk';
import { toolsInSource, type SourceTool } from '../formats/source';
import { isSourceFile } from '../formats/source/languages';
import { locate, startOfFile, type Location } from '../formats/text';
import type { ProjectFile } from '../project/projectFile';
import type { Choice, ScannedItem } from '../report/item';

/** A tool as the workspace's own code defines it. */
export interface DefinedTool extends SourceTool {
  readonly file: TextFile;
  readonly source: Location;
  /** The same tool in a measured catalog or a tool file. */
  readonly item?: ScannedItem;
  /** The server that was measured before this file was last saved. */
  readonly staleServer?: string;
}

/** The tools in the listed sources, the open files, and the scripts that local servers run. */
export async function definedTools(
  scan: Scan,
  project: ProjectFile,
  openFiles: readonly string[],
): Promise<DefinedTool[]> {
  const { root, tree } = scan.context;
  const scripts = scan.servers.flatMap(({ definition: { launch } }) =>
    launch.transport === 'stdio' ? launch.args.filter(couldBePath).map((arg) => resolve(launch.cwd, arg)) : [],
  );
  const unlisted = [...scripts, ...openFiles]
    .filter(isSourceFile)
    .map((path) => tree.realPath(path))
    .filter(
      (path) =>
        isInside(root, path) && !/[\\/](node_modules|dist|build|site-packages)[\\/]/.test(path.slice(root.length)),
    );
  const listed = asStrings(project.settings.sources)
    .flatMap((pattern) => sourceFiles(scan, project, pattern))
    .filter(isSourceFile);
  const files = unique([...listed, ...unlisted]).flatMap((path) => scan.read(path) ?? []);
  const found = await Promise.all(files.map(toolsInSource));
  return files.flatMap((file, index) => {
    // A file that is merely open may be any large script, and is nothing to complain of.
    if (!found[index] && listed.includes(file.path)) reportUnparsed(scan, file);
    return matched(scan, file, found[index] ?? []);
  });
}

/** Sources are linted and not sent, so a search that ends early leaves the total complete. */
function sourceFiles(scan: Scan, { path }: ProjectFile, pattern: string): readonly string[] {
  const { files, problem } = glob(scan.context.tree, dirname(path), pattern);
  if (problem) {
    const message = `The search for ${pattern} ended early: ${problem}.`;
    scan.report({ rule: 'not-checked', severity: 'warning', message, subjects: [pattern], source: startOfFile(path) });
  }
  return files;
}

function reportUnparsed(scan: Scan, { path }: TextFile): void {
  const name = scan.nameOf(path);
  const message = `The tools in ${name} are not checked: it is too large or too deeply nested to parse.`;
  scan.report({ rule: 'not-checked', severity: 'warning', message, subjects: [name], source: startOfFile(path) });
}

/** An option or an address may hold a secret, and the paths that are looked at are cached. */
function couldBePath(argument: string): boolean {
  return !/^-|=|:\/\//.test(argument);
}

function matched(scan: Scan, file: TextFile, tools: readonly SourceTool[]): DefinedTool[] {
  if (tools.length === 0) return [];
  const server = serverOf(scan, file, tools);
  const own = new Map(
    scan.items.filter((item) => item.kind === 'tool' && item.server === server).map((item) => [item.name, item]),
  );
  const measuredAt = scan.items.find((item) => item.kind === 'server' && item.name === server)?.measuredAt;
  const staleServer = measuredAt !== undefined && (file.savedAt ?? 0) > Date.parse(measuredAt) ? server : undefined;
  return tools.map((tool) => ({
    ...tool,
    file,
    source: locate(file, tool.site?.span ?? tool.nameSpan),
    item: own.get(tool.definition.name),
    staleServer,
  }));
}

/** The server that runs this file; else the one that has most of its tools' names, if it has half of them. */
function serverOf(scan: Scan, file: TextFile, tools: readonly SourceTool[]): string | undefined {
  const running = scan.servers.find(
    ({ definition: { launch } }) =>
      launch.transport === 'stdio' && launch.args.some((arg) => resolve(launch.cwd, arg) === file.path),
  );
  if (running) return running.definition.name;
  const names = new Set(tools.map(({ definition }) => definition.name));
  const servers = scan.items.filter((item) => item.kind === 'tool' && names.has(item.name)).map(({ server }) => server);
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
    return { ...item.choice, description: tool.definition.description ?? '', source: tool.source, site: tool.site };
  });
  const unmeasured = defined
    .filter(({ item }) => !item)
    .map(({ definition, file, source, site }): Choice => {
      const { name, description = '', inputSchema, outputSchema } = definition;
      const group = stemOf(file.path);
      return {
        subject: `${group}/${name}`,
        kind: 'tool',
        name,
        sentName: name,
        group,
        description,
        inputSchema,
        outputSchema,
        source,
        site,
      };
    });
  return [...measured, ...unmeasured];
}
