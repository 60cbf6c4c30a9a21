import { groupBy, unique } from '../../base/collections';
import { listOf, plural } from '../../base/wording';
import type { Finding } from '../../report/finding';
import type { Choice } from '../../report/item';
import type { Rule } from '../rule';
import { isOwn, isWhollyRead, toolsOf } from './shared/faults';
import { fieldsOf } from './shared/schema';
import { wordsOf } from './shared/words';

interface Ability {
  readonly ability: string;
  /** The whole name, as words: any further word may be what sets the tool apart. */
  readonly name: RegExp;
  /** A parameter that it must have. */
  readonly parameter: RegExp;
}

const PATH = /^(?:file_?)?(?:paths?|name)$|^(?:files?|dir|directory)$/i;
const ABILITIES: readonly Ability[] = [
  {
    ability: 'read files',
    name: /^(?:read|view|cat) (?:(?:text|multiple|many|local) )?files?$|^file read$/,
    parameter: PATH,
  },
  { ability: 'write files', name: /^(?:write|edit|create) (?:text )?file$|^file (?:write|edit)$/, parameter: PATH },
  {
    ability: 'search files',
    name: /^(?:(?:search|find|grep|glob) files?|grep|glob|list (?:directory|dir|files)|directory tree)$/,
    parameter: /^(?:path|pattern|dir|directory|glob)$/i,
  },
  {
    ability: 'run commands',
    name: /^(?:(?:run|execute|exec) (?:(?:shell|terminal|bash) )?(?:command|cmd|shell)|start process|bash|shell)$/,
    parameter: /^(?:command|cmd)$/i,
  },
  { ability: 'fetch pages', name: /^(?:web )?fetch(?: (?:url|page|webpage|html|markdown))?$/, parameter: /^url$/i },
];
const ELSEWHERE =
  /\b(?:remote|ssh|s?ftp|bucket|containers?|pods?|sandbox(?:ed)?|repository|cloud|drive|vault|android|ios|emulator|virtual machine|database|browser|remot[oa]|contenedor)\b/i;
const ELSEWHERE_PARAMETER =
  /^(?:owner|repo|project|bucket|host|container|pod|namespace|sandbox|connection|device|branch|server|session|vault|site)/i;

export const duplicatesBuiltIn: Rule = {
  id: 'duplicates-built-in',
  check(input) {
    const abilities = ABILITIES.filter(({ ability }) => input.abilities.includes(ability));
    const repeats = toolsOf(input).filter(isWhollyRead).flatMap((tool) => {
      const ability = abilityOf(tool, abilities);
      return ability === undefined || input.isDismissed(duplicatesBuiltIn.id, [tool.subject])
        ? []
        : [{ tool, ability }];
    });
    return [...groupBy(repeats, ({ tool }) => tool.group).values()].map((group) =>
      findingOf(
        group[0].tool,
        group.map(({ tool }) => tool),
        unique(group.map(({ ability }) => ability)),
      ),
    );
  },
};

function abilityOf(
  { name, group, description, inputSchema }: Choice,
  abilities: readonly Ability[],
): string | undefined {
  const words = wordsOf(name).join(' ');
  const match = abilities.find((ability) => ability.name.test(words));
  if (!match) return undefined;
  const parameters = fieldsOf(inputSchema).map((field) => field.name);
  const opening = description.trimStart().slice(0, 160);
  const actsElsewhere =
    ELSEWHERE.test(`${wordsOf(group).join(' ')} ${opening}`) ||
    parameters.some((each) => ELSEWHERE_PARAMETER.test(each));
  return !actsElsewhere && parameters.some((each) => match.parameter.test(each)) ? match.ability : undefined;
}

function findingOf(first: Choice, tools: readonly Choice[], abilities: readonly string[]): Finding {
  const canTurnOff = tools.every(({ offSwitch }) => offSwitch);
  const title = `Turn off ${tools.length === 1 ? first.subject : `${plural(tools.length, 'tool')} of ${first.group}`}`;
  return {
    rule: duplicatesBuiltIn.id,
    severity: canTurnOff || isOwn(first) ? 'info' : 'hint',
    message: `The agent can already ${listOf(abilities, ABILITIES.length)}, which ${first.group} repeats with ${listOf(tools.map(({ name }) => name))}.`,
    subjects: tools.map(({ subject }) => subject),
    source: first.source,
    ...(canTurnOff && { fixes: [{ title, edits: tools.flatMap(({ offSwitch }) => offSwitch ?? []) }] }),
  };
}
