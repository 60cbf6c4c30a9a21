import type { Choice } from '../../report/item';
import { distinctionOf } from './distinction';
import { languageOf, type Language } from './language';
import { referenceTo } from './names';

interface Wording {
  readonly cases: (term: string) => string;
  readonly redirect: (cases: string, rival: string) => string;
  /** Why either will do: for one rival, and for several. */
  readonly same: readonly [string, string];
  readonly prefer: (rivals: string, same: string) => string;
  readonly and: string;
}

const WORDINGS: Readonly<Record<Language, Wording>> = {
  en: {
    cases: (term) => `requests that involve ${term}`,
    redirect: (cases, rival) => `Do not use for ${cases}; use ${rival} instead.`,
    same: ['which does the same job', 'which do the same job'],
    prefer: (rivals, same) => `Prefer this to ${rivals}, ${same}; do not use both.`,
    and: ' or ',
  },
  es: {
    cases: (term) => `peticiones relacionadas con ${term}`,
    redirect: (cases, rival) => `No usar para ${cases}; usa ${rival} en su lugar.`,
    same: ['que hace lo mismo', 'que hacen lo mismo'],
    prefer: (rivals, same) => `Prefiere esta opción a ${rivals}, ${same}; no uses ambas.`,
    and: ' o ',
  },
  pt: {
    cases: (term) => `solicitações que envolvam ${term}`,
    redirect: (cases, rival) => `Não use para ${cases}; use ${rival} em vez disso.`,
    same: ['que faz o mesmo', 'que fazem o mesmo'],
    prefer: (rivals, same) => `Prefira esta opção a ${rivals}, ${same}; não use ambas.`,
    and: ' ou ',
  },
  fr: {
    cases: (term) => `les demandes qui concernent ${term}`,
    redirect: (cases, rival) => `Ne pas utiliser pour ${cases}; utilisez plutôt ${rival}.`,
    same: ['qui fait la même chose', 'qui font la même chose'],
    prefer: (rivals, same) => `Préférez ceci à ${rivals}, ${same}; ne pas utiliser les deux.`,
    and: ' ou ',
  },
  de: {
    cases: (term) => `Anfragen zu ${term}`,
    redirect: (cases, rival) => `Nicht für ${cases} verwenden; stattdessen ${rival} verwenden.`,
    same: ['das dasselbe leistet', 'die dasselbe leisten'],
    prefer: (rivals, same) => `Bevorzuge dies gegenüber ${rivals}, ${same}; nicht beide verwenden.`,
    and: ' oder ',
  },
  zh: {
    cases: (term) => `涉及 ${term} 的请求`,
    redirect: (cases, rival) => `不要用于${cases}；请改用 ${rival}。`,
    same: ['功能相同', '功能相同'],
    prefer: (rivals, same) => `优先使用本项而非${same}的 ${rivals}；不要同时使用。`,
    and: '、',
  },
  ja: {
    cases: (term) => `${term} に関する依頼`,
    redirect: (cases, rival) => `${cases}には使用せず、代わりに ${rival} を使用してください。`,
    same: ['同じ機能', '同じ機能'],
    prefer: (rivals, same) => `これを優先し、${same}の ${rivals} は同時に使用しないでください。`,
    and: '、',
  },
  ko: {
    cases: (term) => `${term} 관련 요청`,
    redirect: (cases, rival) => `${cases}에는 사용하지 말고 대신 ${rival}을(를) 사용하세요.`,
    same: ['같은 기능', '같은 기능'],
    prefer: (rivals, same) => `이것을 우선 사용하고, ${same}의 ${rivals}은(는) 함께 사용하지 마세요.`,
    and: ', ',
  },
};

interface AddedText {
  readonly text: string;
  /** The part of the text that the user will want to reword. */
  readonly refine: string;
}

/** One line that names each rival. */
export function redirectSentence(choice: Choice, rivals: readonly Choice[]): AddedText {
  const wording = WORDINGS[languageOf(choice.description) ?? 'en'];
  const redirects: AddedText[] = [];
  const alike: string[] = [];
  for (const rival of rivals) {
    const term = distinctionOf(choice, rival);
    const name = referenceTo(rival, choice);
    if (term === undefined) alike.push(name);
    else redirects.push({ text: wording.redirect(wording.cases(term), name), refine: wording.cases(term) });
  }
  const same = wording.same[alike.length > 1 ? 1 : 0];
  const preference = alike.length > 0 ? [wording.prefer(alike.join(wording.and), same)] : [];
  return {
    text: [...redirects.map(({ text }) => text), ...preference].join(' '),
    refine: (alike.length === 0 ? redirects[0]?.refine : undefined) ?? same,
  };
}

/** A line for an instruction file. */
export function routingLine(preferred: Choice, other: Choice): AddedText {
  const term = distinctionOf(preferred, other);
  const refine = term === undefined ? WORDINGS.en.same[0] : `except for ${WORDINGS.en.cases(term)}`;
  return { text: `Prefer ${referenceTo(preferred, other)} to ${referenceTo(other, preferred)}, ${refine}.`, refine };
}
