import { memoByText } from '../../../base/memo';
import type { Choice } from '../../../report/item';
import { withoutGuidance } from '../../language/guidance';
import { jobOf, plainJobOf, type Job } from './jobs';
import { COMMONPLACE_KEYS, FIELD_KEYS, TECHNOLOGY_KEYS, termsOf, type Term } from './terms';

/** What a skill or subagent does, as far as its name and description tell. */
export interface Profile {
  readonly choice: Choice;
  readonly job: Job | undefined;
  /** The jobs that the description offers to do, without narrowing them. */
  readonly offers: readonly Job[];
  /** Named after its job alone, and tied to no technology. */
  readonly isGeneralist: boolean;
  /** The keys of the name, without its collection's prefix. */
  readonly name: readonly string[];
  /** What the name narrows the job to, where the description bears it out. */
  readonly subjects: readonly string[];
  /** The technologies that it is for, not those that it mentions in passing. */
  readonly technologies: readonly string[];
  /** The keys of the name and of the description's opening. */
  readonly headline: ReadonlySet<string>;
  /** The description's keys, once each. */
  readonly keys: readonly string[];
  /** The description's first word for each key. */
  readonly words: ReadonlyMap<string, string>;
}

const MOST_CHARACTERS = 1000;
const MOST_NAME_CHARACTERS = 100;
const FIRST_TERMS = 2;
const JOB_TERMS = 4;
const OPENING_TERMS = 8;
const CLAUSE_END = /[,.;:()"—]|\b(?:or|and|when|against|o|y|cuando)\b/i;
const PREFIX_USERS = 3;

const readName = memoByText((name): readonly string[] => termsOf(name).map(keyOf));

const readDescription = memoByText((description) => {
  // Worked examples tell of an imagined project, not of the skill.
  const [text = ''] = withoutGuidance(description)
    .slice(0, MOST_CHARACTERS)
    .split(/<example>/i);
  const terms = termsOf(text.replace(/\b(?:this|the) skill\b|\besta (?:skill|habilidad)\b/gi, ''));
  const words = new Map<string, string>();
  for (const { key, word } of terms) if (!words.has(key)) words.set(key, word);
  // A lone word in a list ("security, testing") is an aspect of the work, not an offer.
  const clauses = text
    .split(CLAUSE_END)
    .map((clause) => termsOf(clause).map(keyOf))
    .filter((keys) => keys.length > 1);
  const offers = clauses.flatMap((keys) => plainJobOf(keys) ?? []);
  return { keys: [...words.keys()], words, offers, opening: terms.slice(0, OPENING_TERMS).map(keyOf) };
});

export function profilesOf(choices: readonly Choice[]): Profile[] {
  const prefixUsers = new Map<string, number>();
  for (const prefix of choices.map(prefixOf)) prefixUsers.set(prefix, (prefixUsers.get(prefix) ?? 0) + 1);
  return choices.map((choice) => profileOf(choice, (prefixUsers.get(prefixOf(choice)) ?? 0) >= PREFIX_USERS));
}

function profileOf(choice: Choice, sharesPrefix: boolean): Profile {
  const { keys, words, offers, opening } = readDescription(choice.description);
  const whole = readName(ownName(choice));
  const prefix = sharesPrefix ? readName(prefixOf(choice)) : [];
  const isBrand = prefix.length > 0 && !jobOf(prefix) && !prefix.some((key) => TECHNOLOGY_KEYS.has(key));
  const name = isBrand && whole.length > 1 ? whole.slice(1) : whole;
  const job = mainJob(name, opening);
  const named = whole.filter((key) => TECHNOLOGY_KEYS.has(key));
  const technologies = named.length > 0 ? named : opening.filter((key) => TECHNOLOGY_KEYS.has(key));
  return {
    choice,
    job,
    offers,
    isGeneralist: plainJobOf(whole) !== undefined && technologies.length === 0,
    name,
    subjects: name.filter(
      (key) => (words.has(key) || FIELD_KEYS.has(key)) && !COMMONPLACE_KEYS.has(key) && !job?.keys.has(key),
    ),
    technologies,
    headline: new Set([...whole, ...opening]),
    keys,
    words,
  };
}

/** The name decides, but the first words may make it exact: an "audit" that opens with "Security review". */
function mainJob(name: readonly string[], opening: readonly string[]): Job | undefined {
  const first = opening.slice(0, FIRST_TERMS);
  const named = jobOf(name);
  const exact = jobOf([...name, ...first]);
  if (!named) return jobOf(first) ?? jobOf(opening.slice(0, JOB_TERMS));
  return name.some((key) => named.keys.has(key) && exact?.keys.has(key)) ? exact : named;
}

/** A plugin's name comes before a colon. */
function ownName({ name }: Choice): string {
  return name.slice(name.lastIndexOf(':') + 1).slice(0, MOST_NAME_CHARACTERS);
}

function prefixOf(choice: Choice): string {
  return /^[^-_ ]+(?=[-_ ])/.exec(ownName(choice))?.[0] ?? '';
}

function keyOf({ key }: Term): string {
  return key;
}
