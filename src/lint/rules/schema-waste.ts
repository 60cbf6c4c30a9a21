import { groupBy, sum } from '../../base/collections';
import { lazy } from '../../base/memo';
import { asString, valueAt, type JsonObject, type KeyPath } from '../../base/values';
import { formatCount, listOf, oneLine, plural } from '../../base/wording';
import type { Edit } from '../../formats/edits';
import { rewriteSchemas } from '../../formats/schemaEdits';
import { schemaKeySpan } from '../../formats/schemaSite';
import { locate, type Location } from '../../formats/text';
import type { Finding, Fix } from '../../report/finding';
import type { Choice } from '../../report/item';
import type { Severity } from '../../report/rules';
import type { Counter } from '../../tokens/counter';
import { apiOf } from '../../tokens/models';
import type { Delivery } from '../input';
import type { Rule } from '../rule';
import { isOwn } from './shared/faults';
import { hasWholeSchema, sentToolsOf, type Sent } from './shared/sent';
import { onlySpanOf } from './shared/spans';
import { subschemasOf } from './shared/schema';
import { adviceOn, nullUnions, repeatedText, repeatsIn, WASTES, type Cut, type Waste } from './shared/waste';

/** In tokens. Less is not worth reading about, and less still where one click removes it. */
const LEAST = { own: 50, foreign: 100 };
/** Of the server's tools. It does not apply to a heavy finding. */
const LEAST_SHARE = 0.03;
const NOTABLE = 500;
const HEAVY = 2000;

interface Saving extends Pick<Cut, 'changes'> {
  readonly tool: Sent;
  readonly saves: number;
}

/** One kind of waste on one server. */
interface Found {
  readonly waste: Waste;
  readonly savings: readonly [Saving, ...Saving[]];
  readonly saves: number;
  readonly what: string;
  readonly advice: string;
}

export const schemaWaste: Rule = {
  id: 'schema-waste',
  check(input) {
    const { delivery } = input;
    const servers = [...groupBy(sentToolsOf(input), ({ choice }) => choice.group)];
    return delivery ? servers.flatMap(([server, tools]) => findingsOf(server, tools, delivery)) : [];
  },
};

function findingsOf(server: string, all: readonly Sent[], delivery: Delivery): Finding[] {
  const { counter } = delivery;
  const tools = all.filter(hasWholeSchema);
  const total = lazy(() => sum(all.map(({ sent }) => counter.tool(sent))));
  const isEnough = (saves: number, least: number): boolean =>
    saves >= least && (saves >= HEAVY || saves >= total() * LEAST_SHARE);
  const found = WASTES.flatMap((waste) => wasteIn(tools, waste, counter, isEnough) ?? []).sort(
    (a, b) => b.saves - a.saves,
  );
  if (found.length === 0) return [];
  const figure = (tokens: number): string => `${counter.exact ? '' : '≈'}${formatCount(tokens)} tokens`;
  const cost = ({ waste, saves, what, savings }: Found): string => {
    const names = savings.map(({ tool }) => tool.choice.name);
    const where = names.length > 2 ? plural(names.length, 'tool') : listOf(names);
    return `${waste.fix ? '' : 'up to '}${figure(saves)} (${Math.round((100 * saves) / total())}%) on ${what}, in ${where}`;
  };
  const sender = tools[0]?.load && delivery.client ? `, as ${delivery.client.label} sends them` : '';
  const bugReport = [
    `The tool definitions of ${server} take ${figure(total())} of the model's context, and could be smaller. They spend:`,
    ...found.map((it) => `- ${cost(it)}.${it.advice}${it.waste.fix ? ' The same inputs stay valid without it.' : ''}`),
    `Counted by Context Rent on ${plural(tools.length, 'tool')}${sender}, for ${delivery.model.id} (${counter.label}).`,
  ]
    .map(oneLine)
    .join('\n');
  return found.map((each) => {
    const { waste, savings, saves } = each;
    const [first] = savings;
    const [change] = first.changes;
    const isForeign = !savings.some(({ tool }) => ownsSchema(tool.choice));
    return {
      rule: schemaWaste.id,
      severity: severityOf(each),
      message: `${server} spends ${cost(each)}.${whenPaid(savings)}${each.advice}`,
      subjects: savings.map(({ tool }) => tool.choice.subject),
      source: placeOf(first.tool.choice, change ? [...change.keys, change.key] : []),
      ...(waste === repeatedText && { related: placesOfRepeats(tools) }),
      saves,
      bugReport: isForeign ? bugReport : undefined,
      fixes: fixesOf(each, delivery),
    };
  });
}

/** The client is asked what it would send of the lean schema, so what it strips or rewrites saves nothing. */
function wasteIn(
  tools: readonly Sent[],
  waste: Waste,
  counter: Counter,
  isEnough: (saves: number, least: number) => boolean,
): Found | undefined {
  const schemas = tools.map(({ schema }) => schema);
  const cuts = waste.cutsOf(schemas).flatMap((cut, index) => {
    const tool = tools[index];
    if (!tool || cut.changes.length === 0) return [];
    // An author can do nothing about what their SDK adds, unless we can say how it is turned off.
    const { unread, schemaSite } = tool.choice;
    const isOutOfReach = (unread ?? isOwn(tool.choice)) && !schemaSite && !adviceOn(waste, [tool.schema], false);
    return isOutOfReach ? [] : { cut, tool };
  });
  if (!isEnough(sum(cuts.map(({ cut, tool }) => mostSavedBy(cut, tool.schema, counter))), LEAST.own)) return undefined;
  const [first, ...rest] = cuts.flatMap(({ cut: { changes, lean }, tool }): Saving | [] => {
    const saves = counter.tool(tool.sent) - counter.tool(tool.sentWith(lean));
    return saves > 0 ? { tool, changes, saves } : [];
  });
  if (!first) return undefined;
  const savings = [first, ...rest] as const;
  const saves = sum(savings.map((saving) => saving.saves));
  if (!isEnough(saves, ownsSchema(first.tool.choice) ? LEAST.own : LEAST.foreign)) return undefined;
  const isWritten = savings.some(({ tool: { choice } }) => choice.schemaSite && !choice.isForeign);
  return { waste, savings, saves, what: waste.what(schemas), advice: adviceOn(waste, schemas, isWritten) };
}

/** Counting each tool again is slow, so a cut is first weighed by its own text, written out wide. */
function mostSavedBy({ changes }: Cut, schema: JsonObject, counter: Counter): number {
  const entries = changes.map(({ keys, key }) => JSON.stringify({ [key]: valueAt(schema, [...keys, key]) }, null, 1));
  // A model may get a definition once for each reference to it, and other scripts as long escapes.
  const mayGrow = subschemasOf(schema).targets?.length !== 0 || entries.some((entry) => /[^\n -~]/.test(entry));
  return mayGrow ? Infinity : sum(entries.map((entry) => counter.text(entry)));
}

function ownsSchema(choice: Choice): boolean {
  return isOwn(choice) || (choice.schemaSite !== undefined && !choice.isForeign);
}

function severityOf({ waste, savings }: Found): Severity {
  const upfront = sum(savings.map(({ tool, saves }) => (tool.load === 'on-demand' ? 0 : saves)));
  if (waste.fix && upfront >= HEAVY) return 'warning';
  // An author writes the texts and the enums, but a schema library often writes the rest.
  const isWritten = savings.some(({ tool: { choice } }) => ownsSchema(choice) && (choice.schemaSite ?? !waste.fix));
  return isWritten || upfront >= NOTABLE ? 'info' : 'hint';
}

function whenPaid(savings: readonly Saving[]): string {
  const deferred = savings.filter(({ tool }) => tool.load === 'on-demand');
  if (deferred.length === savings.length) return ' Each tool is deferred, so its part is paid once it is loaded.';
  if (deferred.length > 0)
    return ` Of that, ${formatCount(sum(deferred.map(({ saves }) => saves)))} is paid only once deferred tools are loaded.`;
  return savings.every(({ tool }) => tool.load === 'always') ? ' That is paid on every turn.' : '';
}

function placesOfRepeats(tools: readonly Sent[]): Finding['related'] {
  const repeats = repeatsIn(tools.map(({ schema }) => schema));
  return tools.flatMap(({ choice }, index) =>
    (repeats[index] ?? []).flatMap(({ name, keys }) => {
      const source = placeOf(choice, keys);
      return source ? { message: `${name} of ${choice.name}`, source } : [];
    }),
  );
}

function placeOf({ schemaSite, site, inputSchema, source }: Choice, keys: KeyPath): Location | undefined {
  const file = (schemaSite ?? site)?.file;
  const text = keys.at(-1) === 'description' ? asString(valueAt(inputSchema, keys)) : undefined;
  const span = schemaSite ? schemaKeySpan(schemaSite, keys) : file && text && onlySpanOf(text, file);
  return file && span ? locate(file, span) : source;
}

function fixesOf({ waste, savings }: Found, { model }: Delivery): Fix[] | undefined {
  const { fix } = waste;
  // Google's own schema format has no list of types.
  if (!fix || (waste === nullUnions && apiOf(model) === 'Google')) return undefined;
  const files = rewriteSchemas(
    savings.flatMap(({ tool: { choice, schema }, changes, saves }) =>
      choice.schemaSite ? { site: choice.schemaSite, schema, changes, saves } : [],
    ),
  );
  const fixed = files.flatMap(({ rewrites }) => rewrites);
  if (fixed.length === 0) return undefined;
  const share = fixed.length < savings.length ? `${fixed.length} of ` : '';
  const title = `${fix.title} in ${share}${plural(savings.length, 'tool')} of ${savings[0].tool.choice.group}`;
  const edits = files.flatMap(({ path, replacements }) =>
    replacements.map((it): Edit => ({ type: 'replace', path, ...it })),
  );
  // Other code may read a literal.
  const safe = fixed.every(({ site, schema }) => 'keys' in site && fix.isSafe(schema));
  return [{ title, edits, safe, saves: sum(fixed.map(({ saves }) => saves)) }];
}
