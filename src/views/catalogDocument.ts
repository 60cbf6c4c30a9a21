import type { Analysis } from '../analysis/analysis';
import { memoByKey } from '../base/memo';
import { fileOfText } from '../files/tree';
import { locateKey } from '../formats/document';
import { parseJson } from '../formats/json';
import { locate, type Location } from '../formats/text';
import { CATALOG_PREFIX, type ReportedFinding } from '../report/finding';
import { shownEntries } from './entries';
import { isLikely, membersOf, type LookAlikes } from './lookAlikes';
import { coverOf, foreignTools, isGroup, onMembers, placesOf, type ShownFinding } from './serverFindings';

/** A server's catalog as the JSON of a `tools/list` result. */
export function catalogText({ setup }: Analysis, server: string): string | undefined {
  const catalog = setup.servers.find(({ definition }) => definition.name === server)?.catalog;
  return catalog && `${JSON.stringify({ instructions: catalog.instructions, tools: catalog.tools }, null, 2)}\n`;
}

/** The findings about a server's tools, each on the description in its catalog document. */
export function catalogFindings(analysis: Analysis, server: string): ShownFinding[] {
  const tools = foreignTools(analysis);
  const placesIn = memoByKey((group) => descriptionsIn(analysis, group));
  const placeOf = (subject: string): Location | undefined => {
    const tool = tools.get(subject);
    return tool && placesIn(tool.group).get(tool.name);
  };
  const isHere = (subject = ''): boolean => tools.get(subject)?.group === server;
  const elsewhere = placesOf(analysis);
  const anyPlaceOf = (subject: string): Location | undefined => placeOf(subject) ?? elsewhere.get(subject);
  const onTools = (group: LookAlikes<ReportedFinding>): ShownFinding[] =>
    onMembers(analysis, group, membersOf(group).filter(isHere), anyPlaceOf);
  return shownEntries(analysis).flatMap((entry) =>
    isGroup(entry)
      ? onTools(entry.parts)
      : entry.parts.flatMap((part) => {
          if (isLikely(part)) return onTools([part]);
          const [subject = ''] = part.subjects;
          return isHere(subject) ? { ...part, source: placeOf(subject), related: [], ...coverOf([part]) } : [];
        }),
  );
}

function descriptionsIn(analysis: Analysis, server: string): Map<string, Location> {
  const document = parseJson(fileOfText(CATALOG_PREFIX + server, catalogText(analysis, server) ?? ''), 'json');
  const { tools = [] } = (document.value ?? {}) as { tools?: { name: string }[] };
  return new Map(
    tools.map(({ name }, index) => {
      const span = document.valueSpan(['tools', index, 'description']);
      return [name, span ? locate(document.file, span) : locateKey(document, ['tools', index, 'name'])];
    }),
  );
}
