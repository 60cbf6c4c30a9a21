import type { Analysis } from '../../../analysis/analysis';
import { groupBy } from '../../../base/collections';
import { memoByObject } from '../../../base/memo';
import type { ScannedItem } from '../../../report/item';
import type { SentTool } from '../../../tokens/counter';
import type { Merge } from '../../merges';
import { withNewCalls, type Selection } from '../../merges/calls';
import { BLANK } from '../../../report/finding';
import type { EvalCase } from './cases';

/** The shorter of the two APIs' limits. */
const LONGEST_NAME = 64;

/** Something that the model can pick. */
export interface Candidate {
  readonly subject: string;
  /** Its own name if no other has it, else the subject. */
  readonly label: string;
  /** Every way in which a case may name it. */
  readonly spellings: readonly string[];
  /** Under a name that the APIs accept, and that no other candidate has. */
  readonly tool: SentTool;
  /** Absent for a case's own tool. */
  readonly item?: ScannedItem;
  /** For a tool that is merged in memory: what does the job of each old tool, by every spelling of its name. */
  readonly selections?: ReadonlyMap<string, Selection>;
}

interface Entry extends Pick<Candidate, 'subject' | 'tool' | 'item' | 'selections'> {
  readonly name: string;
}

export const workspaceCatalog = memoByObject(({ items, sharing }: Analysis): readonly Candidate[] =>
  candidatesOf(
    items.flatMap((item): Entry | [] => {
      const { choice, load, text } = item;
      if (!choice || load === 'never' || sharing.outsideAt(item)) return [];
      // The listing may be cut short, and the model knows no more than that.
      const tool = item.tool ?? { name: `${choice.kind}__${choice.sentName}`, description: text, inputSchema: {} };
      return { subject: choice.subject, name: choice.name, tool, item };
    }),
  ),
);

export function catalogOf(analysis: Analysis, { tools }: EvalCase): readonly Candidate[] {
  if (!tools) return workspaceCatalog(analysis);
  return candidatesOf(tools.map((tool) => ({ subject: tool.name, name: tool.name, tool })));
}

/** The workspace's catalog, with each merged tool in the place of those that it replaces. */
export function mergedCatalog(analysis: Analysis, merges: readonly Merge[]): readonly Candidate[] {
  const today = workspaceCatalog(analysis);
  const allCalls = merges.flatMap(({ calls }) => calls);
  return candidatesOf(
    today.flatMap(({ subject, tool, item }): Entry | [] => {
      const name = item?.choice?.name ?? tool.name;
      const merge = merges.find(({ calls }) => calls.some((call) => call.subject === subject));
      const description = tool.description && withNewCalls(tool.description, allCalls);
      if (!merge) return { subject, name, item, tool: { ...(item?.tool ?? tool), description } };
      if (merge.calls[0]?.subject !== subject) return [];
      const selections = merge.calls.flatMap((call) =>
        (today.find((old) => old.subject === call.subject)?.spellings ?? []).map((it) => [it, call] as const),
      );
      return {
        subject: `${merge.server}/${merge.tool.name}`,
        name: merge.tool.name,
        item,
        tool: {
          name: tool.name.replace(name, () => merge.tool.name),
          description: withNewCalls(merge.tool.description.replace(`${BLANK}\n`, ''), allCalls),
          inputSchema: merge.tool.inputSchema,
        },
        selections: new Map(selections),
      };
    }),
  );
}

function candidatesOf(entries: readonly Entry[]): Candidate[] {
  const taken = new Set<string>();
  const byName = groupBy(entries, ({ name }) => name);
  return entries.map(({ subject, name, tool, item, selections }) => {
    const safe = tool.name.replace(/[^\w-]/g, '_');
    let sent = safe.slice(0, LONGEST_NAME);
    for (let copy = 2; taken.has(sent); copy++) sent = `${safe.slice(0, LONGEST_NAME - `_${copy}`.length)}_${copy}`;
    taken.add(sent);
    return {
      subject,
      label: byName.get(name)?.length === 1 ? name : subject,
      spellings: [subject, name, tool.name, ...(selections?.keys() ?? [])],
      selections,
      tool: { name: sent, description: tool.description, inputSchema: { properties: {}, ...tool.inputSchema } },
      item,
    };
  });
}

/** What the items put into every turn, without the lines of what is not on offer. */
export function systemPrompt(
  { items, sharing }: Pick<Analysis, 'items' | 'sharing'>,
  offered: readonly Candidate[],
): string {
  const onOffer = new Set(offered.map(({ item }) => item));
  const servers = new Set(offered.map(({ item }) => item?.server));
  return items
    .filter((item) => !sharing.outsideAt(item))
    .filter((item) => (item.choice ? onOffer.has(item) : item.kind !== 'server' || servers.has(item.server)))
    .flatMap(({ text }) => (text?.trim() ? text : []))
    .join('\n\n');
}

/** Where the eval's requests differ from the client's own. */
export function caveatsOf(analysis: Analysis, cases: readonly EvalCase[], most: number): string[] {
  const { summary, client, project } = analysis;
  const usesWorkspace = cases.some(({ tools }) => !tools);
  const offered = usesWorkspace ? workspaceCatalog(analysis) : [];
  const isOwnAgent = Object.hasOwn(project.settings.agents ?? {}, client.id);
  return [
    !isOwnAgent && `${summary.clientLabel}'s own prompt and built-in tools are not sent.`,
    offered.some(({ item }) => item?.tool && item.load !== 'always') &&
      `Deferral is not reproduced: tools that ${summary.clientLabel} loads on demand are sent in full.`,
    offered.some(({ item }) => !item?.tool) && 'Each skill and subagent is offered as a tool of its own.',
    analysis.items.some((item) => item.tokens && analysis.sharing.outsideAt(item)) &&
      'Text that the repository leads to outside itself is not sent.',
    usesWorkspace && !summary.complete && 'Items that are not measured are left out, with their tools.',
    cases.some((one) => catalogOf(analysis, one).length > most) &&
      `The API takes at most ${most} tools, so each case is offered the expected ones and only some of the others.`,
  ].filter((caveat) => caveat !== false);
}
