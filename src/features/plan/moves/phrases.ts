import { groupBy } from '../../../base/collections';
import type { TextFile } from '../../../files/tree';
import type { Span } from '../../../formats/text';
import { languageOf } from '../../../lint/language/language';
import { statementsIn } from './statements';

/** What the plan writes into a file. FILE and TOPICS are filled in. */
export interface Phrases {
  readonly pointer: string;
  /** The description of a skill. */
  readonly trigger: string;
}

/** Pointers are recognised by these sentences, so one that has been written into files must stay here. */
const PHRASES: Readonly<Record<string, readonly [string, string]>> = {
  en: ['Read FILE first when a task involves TOPICS.', 'Use when a task involves TOPICS.'],
  es: ['Lee primero FILE cuando la tarea trate de TOPICS.', 'Úsalo cuando la tarea trate de TOPICS.'],
  pt: ['Leia primeiro FILE quando a tarefa envolver TOPICS.', 'Use quando a tarefa envolver TOPICS.'],
  fr: ['Lire d’abord FILE quand la tâche concerne TOPICS.', 'À utiliser quand la tâche concerne TOPICS.'],
  de: ['Lies zuerst FILE, wenn es um TOPICS geht.', 'Verwenden, wenn es um TOPICS geht.'],
  it: ['Leggi prima FILE quando il lavoro riguarda TOPICS.', 'Da usare quando il lavoro riguarda TOPICS.'],
  nl: ['Lees eerst FILE als een taak gaat over TOPICS.', 'Gebruik dit als een taak gaat over TOPICS.'],
  pl: ['Najpierw przeczytaj FILE, gdy zadanie dotyczy: TOPICS.', 'Użyj, gdy zadanie dotyczy: TOPICS.'],
  cs: ['Nejprve si přečti FILE, pokud se úkol týká: TOPICS.', 'Použij, pokud se úkol týká: TOPICS.'],
  ro: ['Citește mai întâi FILE când sarcina privește TOPICS.', 'Folosește când sarcina privește TOPICS.'],
  tr: ['Görev şunlarla ilgiliyse önce FILE dosyasını oku: TOPICS.', 'Görev şunlarla ilgiliyse kullan: TOPICS.'],
  vi: ['Đọc FILE trước khi làm việc liên quan đến TOPICS.', 'Dùng khi công việc liên quan đến TOPICS.'],
  ru: ['Сначала прочитай FILE, если задача касается тем: TOPICS.', 'Используй, если задача касается тем: TOPICS.'],
  uk: [
    'Спочатку прочитай FILE, якщо завдання стосується тем: TOPICS.',
    'Використовуй, якщо завдання стосується тем: TOPICS.',
  ],
  zh: ['任务涉及 TOPICS 时，请先阅读 FILE。', '任务涉及 TOPICS 时使用。'],
  'zh-Hant': ['任務涉及 TOPICS 時，請先閱讀 FILE。', '任務涉及 TOPICS 時使用。'],
  ja: ['TOPICS に関わる作業では、先に FILE を読む。', 'TOPICS に関わる作業で使う。'],
  ko: ['TOPICS 관련 작업 전에 FILE 파일을 먼저 읽으세요.', 'TOPICS 관련 작업에 사용합니다.'],
};
const WORDLESS = ['TOPICS → FILE', 'TOPICS'] as const;

/** Letters and words that tell apart the languages that the linter does not know. */
const MARKS: Readonly<Record<string, RegExp>> = {
  uk: /[іїєґ]/g,
  ru: /[ыэё]|(?<!\p{L})(?:что|это|или|если|для|при)(?!\p{L})/gu,
  vi: /[ơưạảấầếệịọộớờợụủứự]/g,
  pl: /[łąężśń]/g,
  cs: /[řěů]/g,
  ro: /[șțşă](?<!\p{L}ş)|\b(?:pentru|este)\b(?= \p{L}*[ăâî])/gu,
  tr: /[ğı]/g,
  it: /(?<!\p{L})(?:il|di|che|della|delle|degli|gli|sono|nel|nella)(?!\p{L})/gu,
  nl: /(?<!\p{L})(?:het|een|van|voor|niet|wordt|zijn)(?!\p{L})/gu,
};
const SAMPLE = /[^]{80,500}/g;
const MOST_SAMPLES = 24;
const LEAST_MARKS = 3;

const POINTER = new RegExp(
  [
    ...Object.values(PHRASES).map(([pointer]) => pointer.replaceAll('.', '\\.')),
    '.* → FILE',
    'To look up an entry of ".*',
  ]
    .map(
      (pointer) => `^${pointer.replace('TOPICS', '.*').replace('FILE', '\\[?`[^`\\n]+`(?:\\]\\(\\S*\\))?')}(?:<a .*)?$`,
    )
    .join('|'),
  'm',
);

/** Whether an earlier move left its pointer here. Moving that as well would put its text two steps away. */
export function holdsPointer(text: string): boolean {
  return POINTER.test(text);
}

/** The paths that earlier moves left in the text. */
export function pointedAt(text: string): string[] {
  const lines = text.split('\n').filter((line) => line.includes('.md') && holdsPointer(line));
  return lines.flatMap((line) => /`([^`]+\.mdc?)`/.exec(line)?.[1] ?? []);
}

function languageOfSample(sample: string): string | undefined {
  const count = (pattern: RegExp): number => sample.match(pattern)?.length ?? 0;
  const known = languageOf(sample);
  if (known === 'zh' && count(/[們這個時與檔為於請設據]/g) > count(/[们这个时与档为于请设据]/g)) return 'zh-Hant';
  if (known && /zh|ja|ko/.test(known)) return known;
  const marked = Object.entries(MARKS).find(([, marks]) => count(marks) >= LEAST_MARKS)?.[0];
  return marked ?? known ?? (count(/(?!\p{ASCII})\p{L}/gu) >= LEAST_MARKS ? 'other' : undefined);
}

/** The language of most of the prose. */
function languageIn(file: TextFile, span: Span): string | undefined {
  const prose = statementsIn(file, span).map(({ words }) => words.replace(/(?<!\S)x(?!\S)|\S*[/_]\S*/g, ''));
  const samples =
    prose
      .join(' ')
      .replace(/[\s|*-]+/g, ' ')
      .toLowerCase()
      .match(SAMPLE) ?? [];
  const step = Math.ceil(samples.length / MOST_SAMPLES);
  const votes = samples
    .filter((_, position) => position % step === 0)
    .flatMap((sample) => languageOfSample(sample) ?? []);
  const [most = []] = [...groupBy(votes, (vote) => vote).values()].sort((a, b) => b.length - a.length);
  return most[0];
}

/**
 * In the language of that part of the file, or else of the file, since technical text in any language can pass for
 * English. A language that is not known here gets no words.
 */
export function phrasesFor(file: TextFile, span: Span): Phrases {
  const own = languageIn(file, span);
  const language =
    own && own !== 'other' && own !== 'en' ? own : (languageIn(file, { start: 0, end: file.text.length }) ?? 'en');
  const [pointer, trigger] = PHRASES[language] ?? WORDLESS;
  return { pointer, trigger };
}

export function filled(phrase: string, topics: string, file = ''): string {
  return phrase.replace(/FILE|TOPICS/g, (blank) => (blank === 'FILE' ? file : topics));
}
