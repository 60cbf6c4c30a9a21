import { asObject, asStrings } from '../../base/values';
import { listOf, plural, shortened } from '../../base/wording';
import type { Finding } from '../../report/finding';
import type { Choice, Load } from '../../report/item';
import type { SentTool } from '../../tokens/counter';
import { apiOf, type Api } from '../../tokens/models';
import { turnOffAll } from '../fixes';
import type { Rule } from '../rule';
import { faultsAmong, isOwn } from './shared/faults';
import { hasWholeSchema, sentToolsOf, type Sent } from './shared/sent';
import { subschemasOf } from './shared/schema';

/** What is wrong with a tool, as words that follow its name; nothing if the API takes it. */
type Check = (tool: SentTool) => string | undefined;

const UNIONS = ['anyOf', 'oneOf', 'allOf'];
/** OpenAI's reference still says 64, but its API takes as many as the others. */
const LONGEST_NAME = 128;

const shortName: Check = ({ name }) =>
  name.length > LONGEST_NAME
    ? `the name "${shortened(name, 50)}" has ${name.length} characters, and the limit is ${LONGEST_NAME}`
    : undefined;

const nameLike =
  (pattern: RegExp, rule: string): Check =>
  ({ name }) =>
    pattern.test(name) ? undefined : `the name "${shortened(name, 50)}" must ${rule}`;

const plainName = nameLike(/^[\w-]+$/, 'have only ASCII letters, digits, "_" and "-"');

const plainObject =
  (keywords: readonly string[], needsType: boolean): Check =>
  ({ inputSchema }) => {
    const keyword = keywords.find((key) => key in inputSchema);
    if (keyword) return `the schema has "${keyword}" at its top level, where it must be one plain object`;
    const types = asStrings(inputSchema.type).map((type) => type.toLowerCase());
    // A tool that is written without a schema is given one by whatever sends it.
    const isWrong = types.length > 0 ? !types.includes('object') : needsType && Object.keys(inputSchema).length > 0;
    return isWrong ? 'the schema must have "type": "object" at its top level' : undefined;
  };

const plainParameters: Check = ({ inputSchema }) => {
  const key = Object.keys(asObject(inputSchema.properties)).find((name) => !/^[\w.-]{1,64}$/.test(name));
  return key === undefined
    ? undefined
    : `the parameter name "${shortened(key, 50)}" must have 1 to 64 ASCII letters, digits, "_", "." and "-"`;
};

const arraysWithItems: Check = ({ inputSchema }) => {
  const bare = subschemasOf(inputSchema).inUse.find(
    ({ keys, node }) => keys.length > 0 && asStrings(node.type).includes('array') && !('items' in node),
  );
  return bare && `the array at ${shortened(bare.keys.join('.'), 80)} has no "items"`;
};

/** Only what a vendor documents, or what its error messages say. */
const CHECKS: Readonly<Record<Api, readonly Check[]>> = {
  Anthropic: [shortName, plainName, plainObject(UNIONS, true), plainParameters],
  OpenAI: [shortName, plainName, plainObject([...UNIONS, 'enum', 'not'], false), arraysWithItems],
  Google: [
    shortName,
    nameLike(
      /^[a-z_][\w.:-]*$/i,
      'start with a letter or "_", and have only ASCII letters, digits, "_", ".", ":" and "-"',
    ),
  ],
};

export const refusedByApi: Rule = {
  id: 'refused-by-api',
  check(input) {
    const { model, client } = input.delivery ?? {};
    const api = model && apiOf(model);
    if (!api) return [];
    // A client whose requests were never recorded may repair more than is known.
    const tools = sentToolsOf(input).filter((tool) => hasWholeSchema(tool) && (!tool.load || client?.isObserved));
    const sentOf = new Map(tools.map((tool) => [tool.choice, tool]));
    return CHECKS[api].flatMap((check) =>
      faultsAmong([...sentOf.keys()], (choice) =>
        check(asChecked(sentOf.get(choice) as Sent, client?.hasNamespaces)),
      ).map(({ choices, fault }) => findingOf(api, choices, fault, sentOf.get(choices[0])?.load)),
    );
  },
};

function asChecked({ sent, load }: Sent, hasNamespaces = false): SentTool {
  // MCP allows dots and slashes, and its clients replace them.
  if (!load) return { ...sent, name: sent.name.replace(/[./]/g, '_') };
  // Such a client shortens both parts of a name to fit.
  return hasNamespaces ? { ...sent, name: sent.name.replace(/^[^.]*\./, '').slice(0, LONGEST_NAME) } : sent;
}

function findingOf(api: Api, tools: readonly [Choice, ...Choice[]], fault: string, load?: Load): Finding {
  const [choice, ...others] = tools;
  const names = listOf(others.map(({ name }) => name));
  const likewise = others.length > 0 ? ` Likewise ${plural(others.length, 'other tool')}: ${names}.` : '';
  const harm =
    load === undefined
      ? 'A client that does not repair or drop it fails on every request.'
      : `Every request fails ${load === 'always' ? 'while it is sent' : 'once it is loaded'}.`;
  const title = `Turn off ${others.length > 0 ? `these ${tools.length} tools of ${choice.group}` : choice.subject}`;
  return {
    rule: refusedByApi.id,
    severity: 'warning',
    message: `${api}'s API refuses ${choice.subject}: ${fault}. ${harm}${likewise}`,
    subjects: tools.map(({ subject }) => subject),
    source: choice.source,
    fixes: tools.some(isOwn) ? undefined : turnOffAll(title, tools),
  };
}
