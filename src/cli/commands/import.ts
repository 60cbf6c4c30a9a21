import { resolve } from 'node:path';
import { importCatalog } from '../../features/servers/measure';
import { plural } from '../../base/wording';
import { printJson, printLines } from '../output';
import { Workspace, type CommonOptions } from '../workspace';

export async function run(
  server: string,
  file: string,
  dir: string | undefined,
  options: CommonOptions,
): Promise<void> {
  const { session, request } = new Workspace(dir, options);
  const tools = importCatalog(session, await session.analyse(request), server, resolve(file));
  if (options.json) printJson({ version: 1, server, tools });
  else printLines([`Imported ${plural(tools, 'tool')} for ${server}.`]);
}
