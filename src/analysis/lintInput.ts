import { join } from 'node:path';
import { groupBy } from '../base/collections';
import { isRestOfTools } from '../clients/own/code';
import { CLIENTS } from '../clients/registry';
import { readIfPossible } from '../files/tree';
import { isSourceFile } from '../source/languages';
import { lineStartsOf } from '../formats/text';
import type { LintInput, Prose } from '../lint/input';
import type { ProjectFile } from '../project/projectFile';
import type { Choice, ScannedItem } from '../report/item';
import type { Analysis, StoredEvidence } from './analysis';
import { withDefinedTools } from './sources';

/** Agents share their instructions and servers, so a text may name any agent's tools. */
export const BUILT_IN_TOOLS = CLIENTS.flatMap(({ toolNames }) => toolNames?.split(' ') ?? []);

export function lintInputOf(analysis: Analysis, stored: StoredEvidence): LintInput {
  const { items, client, project, definedTools } = analysis;
  const choices = withAgentsCodeAsOne(analysis, withDefinedTools(items, definedTools));
  const inFull = new Set(
    items.filter(({ tool, load }) => tool && load === 'always').map(({ choice }) => choice?.subject),
  );
  const isDismissed = dismissals(project, choices);
  // A server that was only found in the code is in no agent's context here, so its tools compete only with each other.
  const found = new Map(
    definedTools
      .filter(({ isClaimed }) => !isClaimed)
      .map(({ group, definition }) => [`${group}/${definition.name}`, group]),
  );
  const neverMeet = (subjects: readonly string[]): boolean => new Set(subjects.map((it) => found.get(it))).size > 1;
  return {
    choices,
    prose: [...items.flatMap((item) => proseOf(analysis, item)), ...promptsOf(analysis)],
    abilities: client.abilities,
    toolsInContext: choices.filter(({ subject }) => inFull.has(subject)),
    toolsTurnedOff: items.filter(({ kind, load }) => kind === 'tool' && load === 'never').map(({ name }) => name),
    builtInTools: BUILT_IN_TOOLS,
    unmeasuredServers: items
      .filter((item) => item.kind === 'server' && item.tokens === null && !isRestOfTools(item))
      .map(({ name }) => name),
    routingPath: routingPath(analysis),
    opinions: stored.opinions(analysis, choices),
    delivery: {
      model: analysis.setup.context.model,
      counter: analysis.counter.offline,
      client: { label: client.label, isObserved: client.evidence === 'observed', hasNamespaces: client.hasNamespaces },
      items: new Map(items.flatMap((item) => (item.tool && item.choice ? [[item.choice.subject, item]] : []))),
    },
    isDismissed: (rule, subjects) => (rule === 'overlap' && neverMeet(subjects)) || isDismissed(rule, subjects),
  };
}

/** The tools that an agent has in code are one set, however many files hold them. */
function withAgentsCodeAsOne({ items, client }: Analysis, choices: Choice[]): Choice[] {
  const inCode = new Set(items.flatMap(({ tool, choice }) => (tool && choice?.isForeign === false ? choice : [])));
  if (groupBy(inCode, ({ group }) => group).size < 2) return choices;
  return choices.map((choice) =>
    inCode.has(choice) ? { ...choice, group: client.id, formerGroups: [choice.group] } : choice,
  );
}

/** The names that an entry under `ignore` may have for a choice or its server, each with today's name. */
export function otherNamesOf({ subject, name, group, formerGroups = [] }: Choice): [string, string][] {
  return formerGroups.flatMap((former): [string, string][] => [
    [`${former}/${name}`, subject],
    [former, group],
  ]);
}

/** What "when not to use" is told and dismissed for as a whole. */
export function collectionOf({ kind, group }: Choice): string {
  return kind === 'tool' ? group : `${kind}s`;
}

/** An entry dismisses the findings of its rule that have all of its subjects. "When not to use" goes by server too. */
export function dismissals({ settings }: ProjectFile, choices: LintInput['choices']): LintInput['isDismissed'] {
  const others = groupBy(choices.flatMap(otherNamesOf), ([other]) => other);
  const groups = new Map(choices.map((choice) => [choice.subject, collectionOf(choice)]));
  const isNamed = (rule: string, subject: string, name: string): boolean =>
    subject === name ||
    (others.get(name) ?? []).some(([, today]) => today === subject) ||
    (rule === 'missing-when-not' && groups.get(subject) === name);
  return (rule, subjects) =>
    (settings.ignore ?? []).some(
      (entry) =>
        entry.rule === rule && (entry.subjects ?? []).every((name) => subjects.some((it) => isNamed(rule, it, name))),
    );
}

function proseOf({ place }: Analysis, { kind, name, file, text, source, choice, server }: ScannedItem): Prose[] {
  if (file) return [{ subject: name, kind: 'instruction', text: file.text, file, source }];
  if (kind === 'instruction' && text && source && isSourceFile(source.path)) {
    // Where a constant is written just as it is sent, padding gives its words their offsets in the code.
    const code = readIfPossible(place.tree, source.path);
    const start = code?.text.indexOf(text, lineStartsOf(code.text)[source.line - 1]) ?? -1;
    const placed = start < 0 ? { text } : { text: ' '.repeat(start) + text, file: code };
    return [{ subject: name, kind, source, ...placed }];
  }
  if (kind === 'server') return text ? [{ subject: name, kind: 'server', text, source, group: server }] : [];
  const body = kind !== 'tool' && choice?.site ? readIfPossible(place.tree, choice.site.file.path) : undefined;
  return body && choice ? [{ subject: choice.subject, kind: 'skill', text: body.text, file: body, source }] : [];
}

function promptsOf({ setup }: Analysis): Prose[] {
  return setup.servers.flatMap(({ definition, catalog }) =>
    (catalog?.prompts ?? []).map(({ name, description = '' }): Prose => ({
      subject: `${definition.name}/${name}`,
      kind: 'prompt',
      text: description,
      source: definition.source,
      group: definition.name,
    })),
  );
}

/** The project's main instruction file, or a new one that this client reads. */
function routingPath({ items, client, place }: Analysis): string | undefined {
  const main = items.find(
    ({ kind, scope, file }) =>
      kind === 'instruction' && scope === 'project' && file && !/\.local\./.test(file.path) && !isSourceFile(file.path),
  );
  return main?.file?.path ?? (client.instructionFile && join(place.cwd, client.instructionFile));
}
