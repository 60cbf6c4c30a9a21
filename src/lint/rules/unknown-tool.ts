import { groupBy, unique, uniqueBy } from '../../base/collections';
import { lazy } from '../../base/memo';
import { asObject, asStrings } from '../../base/values';
import { locate } from '../../formats/text';
import type { Finding } from '../../report/finding';
import type { Choice } from '../../report/item';
import type { LintInput, Prose } from '../input';
import type { Rule } from '../rule';
import { isOwn, isWhollyRead, toolsOf } from './shared/faults';
import { mentionsIn, type Mention } from './shared/mentions';
import { nearMissOf } from './shared/nearMiss';
import { allFieldsOf } from './shared/schema';
import { onlySpanOf, replacedBy, type Place } from './shared/spans';
import { headOf } from './shared/words';

/** A description or prose. `choice` is set for a description. */
type Passage = Omit<Prose, 'kind'> & { readonly choice?: Choice };

const MOST_FINDINGS = 100;

export const unknownTool: Rule = {
  id: 'unknown-tool',
  check(input) {
    const tools = toolsOf(input);
    const servers = groupBy(tools, ({ group }) => plain(group));
    const known = lazy(() => knownNames(input));
    // A name may be cut short by a hole in the text, or be that of a parameter that was not read.
    const described = input.choices.filter(isWhollyRead).map((choice): Passage => {
      const { subject, description, source, kind, group } = choice;
      return { subject, text: headOf(description), source, group: kind === 'tool' ? group : undefined, choice };
    });
    const passages: Passage[] = [...described, ...input.prose];
    const suspects = passages.flatMap((passage) =>
      uniqueBy(mentionsIn(passage.text), ({ name }) => name).flatMap((mention) => {
        if (known().has(plain(mention.name))) return [];
        if (mention.evidence !== 'qualified') {
          const candidates = passage.group === undefined ? tools : (servers.get(plain(passage.group)) ?? tools);
          return input.unmeasuredServers.length > 0 ? [] : [{ passage, mention, bare: mention.name, candidates }];
        }
        // A server that is not set up here may be in a teammate's own configuration.
        const [, server = '', ...rest] = mention.name.split('__');
        const [bare, candidates] = [rest.join('__'), servers.get(plain(server))];
        const mayExist =
          known().has(plain(`${server}/${bare}`)) ||
          input.toolsTurnedOff.includes(bare) ||
          input.unmeasuredServers.map(plain).includes(plain(server));
        return candidates && !mayExist ? [{ passage, mention, bare, candidates }] : [];
      }),
    );
    return suspects.slice(0, MOST_FINDINGS).flatMap(({ passage, mention, bare, candidates }) => {
      const near = nearMissOf(bare, candidates);
      if (!isAboutTool(passage, mention, candidates, near)) return [];
      return [findingOf(passage, mention, near && mention.name.slice(0, -bare.length) + near)];
    });
  },
};

/** Clients turn the punctuation in a name into underscores. */
function plain(name: string): string {
  return name.replace(/[\W_]+/g, '_');
}

/** Everything that a name may rightly stand for: tools, servers, prompts, parameters and their values. */
function knownNames({ choices, prose, toolsTurnedOff, builtInTools = [] }: LintInput): Set<string> {
  const names = [...toolsTurnedOff, ...builtInTools, ...prose.map(({ subject }) => subject.replace(/^.*\//s, ''))];
  for (const { name, sentName, group, inputSchema, outputSchema } of choices) {
    names.push(name, sentName, group, `${group}/${name}`, `mcp/${group}/${name}`);
    for (const { name: field, schema } of allFieldsOf(inputSchema).concat(allFieldsOf(outputSchema))) {
      names.push(field);
      for (const values of [schema.enum, schema.const, asObject(schema.items).enum])
        if (values) for (const value of asStrings(values)) names.push(value);
    }
  }
  return new Set(unique(names).map(plain));
}

/** In a project's prose, "call get_user" is most likely about its code; in a server's, about its tools. */
function isAboutTool(
  { group }: Passage,
  { name, evidence }: Mention,
  candidates: readonly Choice[],
  near: string | undefined,
): boolean {
  if (evidence === 'qualified') return true;
  if (evidence === 'labelled') return candidates.length > 0;
  const isSnakeCase = name.includes('_');
  if (group === undefined) return isSnakeCase && near?.includes('_') === true;
  return near !== undefined || (isSnakeCase && candidates.some((tool) => tool.name.includes('_')));
}

function placeOf({ file, choice }: Passage, { name, start }: Mention): Place | undefined {
  if (file) return { file, span: { start, end: start + name.length } };
  const span = choice?.site && onlySpanOf(name, choice.site.file, choice.site.span);
  return span && choice.site && { file: choice.site.file, span };
}

function findingOf(passage: Passage, mention: Mention, meant: string | undefined): Finding {
  const place = placeOf(passage, mention);
  const isEditable = passage.choice ? isOwn(passage.choice) : passage.file !== undefined;
  const isSure =
    mention.evidence === 'qualified' ||
    (meant !== undefined && (mention.evidence === 'labelled' || passage.group !== undefined));
  const repeats = passage.file ? mentionsIn(passage.text).filter(({ name }) => name === mention.name) : [mention];
  const places = repeats.flatMap((each) => placeOf(passage, each) ?? []);
  return {
    rule: unknownTool.id,
    severity: !isEditable ? 'hint' : isSure ? 'warning' : 'info',
    message: `${passage.subject} names ${mention.name}, but there is no such tool here.${meant ? ` Did you mean ${meant}?` : ''}`,
    subjects: [passage.subject, mention.name],
    source: place ? locate(place.file, place.span) : passage.source,
    fixes: meant && place ? [{ title: `Change to ${meant}`, edits: places.map(replacedBy(meant)) }] : undefined,
  };
}
