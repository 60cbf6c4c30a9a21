import { basename, resolve } from 'node:path';
import { asStrings, type KeyPath } from '../base/values';
import { allClients } from '../clients/registry';
import { readIfPossible } from '../files/tree';
import { glob } from '../files/walk';
import { locateKey } from '../formats/document';
import { sectionsOf, slugOf } from '../formats/markdown';
import { serverKey, serverOfKey } from '../project/ceilingKeys';
import { didYouMean, nearestName, nearestPath } from '../project/nearest';
import { findingOf, type Finding } from '../report/finding';
import { RULE_IDS } from '../report/rules';
import { MODEL_IDS, normaliseModelId } from '../tokens/models';
import type { Analysis } from './analysis';
import { KnownNames } from './knownNames';
import { collectionOf, otherNamesOf } from './lintInput';

/** Under `ignore` only: the reason for removing a ceiling, whose subjects are gone by their nature. */
const REMOVED_CEILING = 'ceiling';

/** What a name should have been, and the nearest such name. */
type Miss = { readonly noun: string; readonly nearest?: string; readonly remedy?: string } | undefined;

/**
 * A warning for each name in the project file that matches nothing. `client` and an agent's paths are errors elsewhere.
 * A dismissal may name the subject of any finding, so without `found` those are not checked.
 */
export function unknownNames(analysis: Analysis, found?: readonly Finding[]): Finding[] {
  const { document, problem, settings, path } = analysis.project;
  // A section that was dropped may hold what the others name.
  if (!document || problem) return [];
  const known = new KnownNames(analysis);
  const findings: Finding[] = [];
  const report = (keys: KeyPath, name: string, miss: Miss): void => {
    if (!miss) return;
    const message = `"${name}" under "${keys[0]}" in ${basename(path)} matches no ${miss.noun}.${didYouMean(miss.nearest)}${miss.remedy ?? ''}`;
    findings.push(findingOf({ rule: 'unknown-name', message, subjects: [name], source: locateKey(document, keys) }));
  };
  const agents = Object.entries(settings.agents ?? {});
  const ceilings = Object.entries(settings.ceilings ?? {});
  const overridden = Object.keys(settings.models ?? {});
  const modelMiss = (written: string): Miss => {
    const miss = among('known model', normaliseModelId(written), [...MODEL_IDS, ...overridden.map(normaliseModelId)]);
    return miss && { ...miss, remedy: ' If the name is right, give its window under "models".' };
  };

  for (const [name, { model, window }] of agents)
    if (model && !window) report(['agents', name, 'model'], model, modelMiss(model));
  for (const [index, pattern] of asStrings(settings.sources).entries()) {
    const { files, problem } = glob(known.place().tree, known.place().cwd, pattern);
    if (files.length === 0 && !problem)
      report(['sources', index], pattern, { noun: 'file', nearest: nearestFile(analysis, pattern) });
  }
  const usable = [...MODEL_IDS, ...ceilings.flatMap(([, { model }]) => (model ? normaliseModelId(model) : []))];
  for (const written of overridden) {
    const id = normaliseModelId(written);
    if (usable.includes(id) || known.has('model', id)) continue;
    report(
      ['models', written],
      written,
      among('model that is known or in use', id, [...known.list('model'), ...MODEL_IDS]),
    );
  }
  for (const [key, { model }] of ceilings) {
    report(['ceilings', key], key, ceilingMiss(analysis, known, key));
    if (model && modelMiss(model) && !known.has('model', normaliseModelId(model)))
      report(['ceilings', key, 'model'], model, modelMiss(model));
  }
  const entries = agents.flatMap(([, { system, tools }]) => [system, tools].flatMap(asStrings));
  for (const [index, { server }] of (settings.unmeasured ?? []).entries())
    if (!entries.includes(server)) report(['unmeasured', index, 'server'], server, serverMiss(known, server));
  for (const [index, { item }] of (settings.upfront ?? []).entries())
    report(['upfront', index, 'item'], item, itemMiss(analysis, known, item));
  for (const [index, { rule, subjects }] of (settings.ignore ?? []).entries()) {
    if (!found || rule === REMOVED_CEILING) continue;
    report(['ignore', index, 'rule'], rule, among('rule', rule, [...RULE_IDS, REMOVED_CEILING]));
    // The last subject of these rules is the very name that matches nothing.
    const existing = rule === 'unknown-tool' || rule === 'unknown-name' ? subjects?.slice(0, -1) : subjects;
    for (const [place, name] of (existing ?? []).entries())
      if (!found.some((finding) => finding.subjects.includes(name)))
        report(['ignore', index, 'subjects', place], name, subjectMiss(analysis, known, name));
  }
  for (const rule of Object.keys(settings.rules ?? {})) report(['rules', rule], rule, among('rule', rule, RULE_IDS));
  return findings.sort((a, b) => (a.source?.line ?? 0) - (b.source?.line ?? 0));
}

function serverMiss(known: KnownNames, name: string): Miss {
  if (known.has('server', name) || known.isInBrokenFile(name)) return undefined;
  return { noun: 'server', nearest: nearestName(name, known.list('server')) };
}

function ceilingMiss({ project }: Analysis, known: KnownNames, key: string): Miss {
  const server = serverOfKey(key);
  const clients = allClients(project).map(({ id }) => id);
  const miss = server === undefined ? among('client', key, clients) : serverMiss(known, server);
  if (server !== undefined) return miss && { ...miss, nearest: miss.nearest && serverKey(miss.nearest) };
  return miss && (known.list('server').includes(key) ? { ...miss, nearest: serverKey(key) } : miss);
}

function subjectMiss(analysis: Analysis, known: KnownNames, name: string): Miss {
  const { choices } = analysis.lintInput();
  const linted = choices.map(({ subject }) => subject);
  const others = choices.flatMap((it) => [it.group, collectionOf(it), ...otherNamesOf(it).map(([other]) => other)]);
  const { tree, cwd } = known.place();
  if ([...linted, ...others, ...RULE_IDS].includes(name) || tree.kind(resolve(cwd, name)) === 'file') return undefined;
  const [, server = name, tool = ''] = /^(.+)\/([^/]+)$/.exec(name) ?? [];
  if (known.has('subject', name) || known.isSubjectOfFinding(name) || known.isInBrokenFile(server)) return undefined;
  const isRead = linted.some((it) => it.startsWith(`${server}/`)) || known.has('server', server);
  if (tool && (known.isUnmeasured(server) || (!isRead && known.isToolFile(server)))) return undefined;
  if (known.isInSource(server, tool)) return undefined;
  const onUnmeasured = known.list('server').flatMap((it) => (tool && known.isUnmeasured(it) ? `${it}/${tool}` : []));
  const nearest = nearestName(name, [...linted, ...known.list('subject'), ...onUnmeasured]);
  return { noun: 'tool, skill, server or file', nearest: nearest ?? nearestFile(analysis, name) };
}

/** A name, an id or a path; a heading; or a file and its heading, with `#` between them. */
function itemMiss(analysis: Analysis, known: KnownNames, written: string): Miss {
  const [, name = '', heading] = /^(?:move:|map:|scope:)?(?:\.\/)?([^#]*)(?:#+\s*(.*))?$/s.exec(written) ?? [];
  const file = readIfPossible(known.place().tree, resolve(known.place().cwd, name));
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
  const nearest = nearestFile(analysis, name) ?? nearestName(name, [...known.list('item'), ...known.list('heading')]);
  // A plain word that resembles nothing may be a tool that no catalog lists yet.
  if (nearest === undefined && /^[\w-]+$/.test(name) && known.isUnmeasured()) return undefined;
  return { noun: 'item', nearest: nearest && (heading === undefined ? nearest : `${nearest}#${heading}`) };
}

function nearestFile({ place, project }: Analysis, pattern: string): string | undefined {
  return nearestPath(place.tree, resolve(project.path, '..'), pattern);
}

function among(noun: string, name: string, names: readonly string[]): Miss {
  return names.includes(name) ? undefined : { noun, nearest: nearestName(name, names) };
}

/** By its title or its anchor. The anchor of a repeated heading ends in a number. */
function isHeading(written: string): (title: string) => boolean {
  const lettersOf = (text: string): string => slugOf(text).replace(/[-_]/g, '');
  const spellings = [written, written.replace(/-\d+$/, '')].map(lettersOf);
  return (title) => spellings.includes(lettersOf(title));
}
