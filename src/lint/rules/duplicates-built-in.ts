import { groupBy, unique } from '../../base/collections';
import { listOf, plural } from '../../base/wording';
import type { Finding } from '../../report/finding';
import type { Choice } from '../../report/item';
import { turnOffAll } from '../fixes';
import type { Rule } from '../rule';
import { isOwn, isWhollyRead, toolsOf } from './shared/faults';
import { fieldsOf } from './shared/schema';
import { wordsOf } from './shared/words';

const PATH = /^(?:file_?)?(?:paths?|name)$|^(?:files?|dir|directory)$/i;
/** A tool's whole name as words, since any further word may set it apart, and a parameter that it must have. */
const SIGNS: Readonly<Record<string, readonly [name: RegExp, parameter: RegExp]>> = {
  'read files': [/^(?:read|view|cat) (?:(?:text|multiple|many|local) )?files?$|^file read$/, PATH],
  'write files': [/^(?:write|edit|create) (?:text )?file$|^file (?:write|edit)$/, PATH],
  'search files': [
    /^(?:(?:search|find|grep|glob) files?|grep|glob|list (?:directory|dir|files)|directory tree)$/,
    /^(?:path|pattern|dir|directory|glob)$/i,
  ],
  'run commands': [
    /^(?:(?:run|execute|exec) (?:(?:shell|terminal|bash) )?(?:command|cmd|shell)|start process|bash|shell)$/,
    /^(?:command|cmd)$/i,
  ],
  'fetch pages': [/^(?:web )?fetch(?: (?:url|page|webpage|html|markdown))?$/, /^url$/i],
};
const ELSEWHERE =
  /\b(?:remote|ssh|s?ftp|bucket|containers?|pods?|sandbox(?:ed)?|repository|cloud|drive|vault|android|ios|emulator|virtual machine|database|browser|remot[oa]|contenedor)\b/i;
const ELSEWHERE_PARAMETER =
  /^(?:owner|repo|project|bucket|host|container|pod|namespace|sandbox|connection|device|branch|server|session|vault|site)/i;

export const duplicatesBuiltIn: Rule = {
  id: 'duplicates-built-in',
  check(input) {
    const repeats = toolsOf(input).filter(
      (tool) => input.abilities.includes(abilityOf(tool)) && !input.isDismissed(duplicatesBuiltIn.id, [tool.subject]),
    );
    return [...groupBy(repeats, ({ group }) => group).values()].map(findingOf);
  },
};

/** The empty string if it has none. */
function abilityOf(tool: Choice): string {
  const words = wordsOf(tool.name).join(' ');
  const [ability, signs] = Object.entries(SIGNS).find(([, [name]]) => name.test(words)) ?? [];
  if (!ability || !signs || !isWhollyRead(tool)) return '';
  const has = (parameter: RegExp): boolean => fieldsOf(tool.inputSchema).some(({ name }) => parameter.test(name));
  const opening = `${wordsOf(tool.group).join(' ')} ${tool.description.trimStart().slice(0, 160)}`;
  return has(signs[1]) && !has(ELSEWHERE_PARAMETER) && !ELSEWHERE.test(opening) ? ability : '';
}

function findingOf(tools: readonly [Choice, ...Choice[]]): Finding {
  const [first] = tools;
  const title = `Turn off ${tools.length === 1 ? first.subject : `${plural(tools.length, 'tool')} of ${first.group}`}`;
  const fixes = turnOffAll(title, tools);
  return {
    rule: duplicatesBuiltIn.id,
    severity: fixes || isOwn(first) ? 'info' : 'hint',
    message: `The agent can already ${listOf(unique(tools.map(abilityOf)), Infinity)}, which ${first.group} repeats with ${listOf(tools.map(({ name }) => name))}.`,
    subjects: tools.map(({ subject }) => subject),
    source: first.source,
    fixes,
  };
}
