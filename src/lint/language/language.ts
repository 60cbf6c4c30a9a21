import { memoByText } from '../../base/memo';

export type Language = 'en' | 'es' | 'pt' | 'fr' | 'de' | 'zh' | 'ja' | 'ko';

const SAMPLE_CHARACTERS = 600;

/** Function words, and the verbs that descriptions open with. A tie goes to the earlier language. */
const COMMON_WORDS = Object.entries({
  en: 'the a an and or of to for with from by in on is are it its this that when if use uses using not no do as all get gets list lists returns create search call before after first requires',
  es: 'el la los las un una y o de del al para con por en es que cuando si usa usar úsalo no se su sus este esta sin busca buscar devuelve obtiene obtener crea crear lista según archivo pedido',
  pt: 'o os a as um uma e ou de do da dos das ao para com por pelo pela em no na é que quando se usar não seu sua este esta sem busca buscar retorna obtém cria criar lista arquivo pedido',
  fr: 'le la les un une et ou de du des au aux pour avec par en dans sur est que quand si utiliser utilisez pas ne son ses ce cette sans recherche renvoie crée fichier',
  de: 'der die das den dem des ein eine einen einer und oder von zu zum zur für mit nach in im aus auf ist wenn nicht verwenden ohne sucht gibt erstellt listet alle datei',
}).map(([language, words]) => ({ language: language as Language, words: new Set(words.split(' ')) }));

/** The language of a description; `undefined` for one that is not known here, or with too little to go by. */
export const languageOf = memoByText((text): Language | undefined => {
  const sample = text.slice(0, SAMPLE_CHARACTERS).toLowerCase();
  const words = sample.match(/[\p{sc=Latin}_-]+/gu) ?? [];
  const count = (script: RegExp): number => sample.match(script)?.length ?? 0;
  if (count(/\p{sc=Hangul}/gu) > words.length) return 'ko';
  if (count(/[\p{sc=Han}ぁ-ヿ]/gu) > words.length) return /[ぁ-ヿ]/.test(sample) ? 'ja' : 'zh';
  let best: Language | undefined;
  // A stray "de" or "a" says nothing about a text in some other language.
  let most = (words.length + count(/[Ͱ-๿]+/g)) / 12;
  for (const { language, words: common } of COMMON_WORDS) {
    const score = words.filter((word) => common.has(word)).length;
    if (score > most) [best, most] = [language, score];
  }
  return best;
});
