import type { Analysis } from '../../analysis/analysis';
import type { Session } from '../../analysis/session';
import { unique } from '../../base/collections';
import { InputError } from '../../base/errors';
import { formatCount, shortened } from '../../base/wording';
import { rangeEditsOf, type RangeEdits } from '../../formats/rangeEdits';
import { appendSentence } from '../../formats/stringSite';
import { neighboursOf, openRivalries } from '../../lint/rivals';
import type { Choice } from '../../report/item';
import { objectsWith, plainLine } from '../models/replyText';
import { offlineAnalysis, tryEdits } from '../trial';
import { inventedName } from './answers';
import { identifiersOf, keyOf } from './definition';
import type { DraftedRule } from './draftedRules';
import { DATA_NOTICE, definitionsText, SENTENCE_RULES } from './questions';
import { rewriteString, rewrittenPart } from './rewrite';

const MOST_SIBLINGS = 12;
/** Past this, some agents reject a skill. */
const LONGEST_DESCRIPTION = 1024;

const REWRITE_RULES = `- Write in the language of that description, as its author would, as one paragraph of at most 700 characters.
- Say what it does first, then when to use it, and then when not to, if the definitions show that.
- Keep every condition and warning that bears on choosing or calling it.
- State only what the definitions show, and invent no feature. Give null if they show too little.`;

const FAULTS: Readonly<Partial<Record<DraftedRule, string>>> = {
  'vague-description': 'adds nothing to its name',
  'oversized-description': 'is far longer than choosing the item needs',
  'caveat-first': 'opens with a caveat before it says what the item does',
};

/** One question about one description. */
export interface DraftRequest {
  readonly choice: Choice;
  readonly siblings: readonly Choice[];
  readonly isRewrite: boolean;
  readonly question: string;
}

export interface Draft {
  readonly text: string;
  readonly isRewrite: boolean;
  /** What the description costs more, or less, wherever it is sent in full. */
  readonly tokens: number;
  readonly changes: readonly RangeEdits[];
}

export async function draftRequest(
  session: Session,
  analysis: Analysis,
  rule: DraftedRule,
  subject: string,
): Promise<DraftRequest> {
  const input = analysis.lintInput();
  const choice = choiceIn(analysis, subject);
  if (!choice?.site) throw new InputError(`${subject} has no description in a file of yours`);
  const { sharing } = analysis;
  const audience = sharing.ofChoice(choice);
  if (audience === 'outside') throw new InputError(`${subject} lies outside the repository, so it is not sent`);
  // The draft may name a sibling, and goes into the item's own file.
  const mayBeNamed = (other: Choice): boolean => ['shared', audience].includes(sharing.ofChoice(other));
  const rivals = openRivalries(input).flatMap(({ a, b }) => (a === choice ? b : b === choice ? a : []));
  const ofGroup = input.choices.filter((other) => other !== choice && other.group === choice.group);
  const siblings = unique([...rivals, ...(neighboursOf(input.choices).get(choice) ?? []), ...ofGroup])
    .filter(mayBeNamed)
    .slice(0, MOST_SIBLINGS);
  const fault = FAULTS[rule];
  const task = fault
    ? `The description of the first item ${fault}. Rewrite it.\n${REWRITE_RULES}`
    : `Write one sentence to append to the description of the first item, which says when not to use it.\n${SENTENCE_RULES}`;
  const question = [
    `An AI agent chooses among tools, skills and subagents by their names and descriptions alone. ${DATA_NOTICE}`,
    task,
    definitionsText([fault ? { ...choice, description: rewrittenPart(choice.site) } : choice], Infinity),
    ...(siblings.length > 0 ? ['Its siblings, the likeliest rivals first:', definitionsText(siblings)] : []),
    'Reply with one JSON object and nothing else: {"text": "…"} or {"text": null}.\n',
  ].join('\n\n');
  const request = { choice, siblings, isRewrite: fault !== undefined, question };
  // A place that cannot take the text is refused before anything is spent.
  await placed(session, analysis, request, 'Some text.');
  return request;
}

/** The edit that a reply asks for, planned on the files as they are now. Nothing is written. */
export async function draftOf(
  session: Session,
  analysis: Analysis,
  request: DraftRequest,
  reply: string,
): Promise<Draft> {
  const refusal = (cause: string): InputError => new InputError(`${cause}, so nothing was changed.`);
  const written = objectsWith('text', reply).at(-1)?.text;
  if (written === null) throw refusal('The model found nothing true to say');
  const text = typeof written === 'string' ? plainLine(written) : '';
  if (!/\p{L}/u.test(text))
    throw refusal(`The reply is not in the format that was asked for ("${shortened(plainLine(reply), 120)}")`);
  if (text.length > LONGEST_DESCRIPTION)
    throw refusal(`The model wrote over ${formatCount(LONGEST_DESCRIPTION)} characters`);
  const invented = inventedName(text, [request.choice, ...request.siblings].flatMap(identifiersOf));
  if (invented) throw refusal(`The model wrote of ${invented}, which no definition has`);
  return placed(session, analysis, request, text);
}

function choiceIn(analysis: Analysis, subject: string): Choice | undefined {
  return analysis.lintInput().choices.find((each) => each.subject === subject);
}

async function placed(session: Session, analysis: Analysis, request: DraftRequest, text: string): Promise<Draft> {
  const { choice, isRewrite } = request;
  const { subject } = choice;
  const refusal = (fault: string): InputError => new InputError(`The description of ${subject} ${fault}.`);
  const base = await offlineAnalysis(session, analysis);
  const now = choiceIn(base, subject);
  if (!now?.site || keyOf(now) !== keyOf(choice))
    throw new InputError(`${subject} was edited while the model wrote, so its text was not applied: ${text}`);
  const { site } = now;
  const replacement = isRewrite ? rewriteString(site, text) : appendSentence(site, text);
  const trial =
    replacement && (await tryEdits(session, base, [{ type: 'replace', path: site.file.path, ...replacement }]));
  // Reading it back proves that the text stayed inside its string.
  const value = trial && choiceIn(trial.analysis, subject)?.site?.value;
  const read = plainLine(value ?? '');
  if (!trial || value === undefined || !(isRewrite ? read.startsWith(text) : read.includes(text)))
    throw refusal('is written in a way that cannot take this edit. Change it by hand');
  if (choice.kind === 'skill' && value.length > LONGEST_DESCRIPTION && site.value.length <= LONGEST_DESCRIPTION)
    throw refusal(`would be over ${formatCount(LONGEST_DESCRIPTION)} characters, which some agents reject`);
  // Source code and deferred tools are not in the total.
  const tokens =
    trial.analysis.summary.total - base.summary.total || base.counter.text(value) - base.counter.text(site.value);
  return { text, isRewrite, tokens, changes: trial.changes.map(rangeEditsOf) };
}
