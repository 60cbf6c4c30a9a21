/** Word beginnings for scripts that put spaces between words, and plain parts for those that do not. */
export function cue(spaced: string, unspaced = '(?!)'): RegExp {
  return new RegExp(`(?<![\\p{L}-])(?:${spaced.replaceAll('$', '(?![\\p{L}-])')})|${unspaced}`, 'iu');
}

/** What follows such a word where it describes: "never logged", "always returns", "never overwriting". */
const DESCRIBES = '(?! (?:\\p{L}+(?:[^su\\P{L}]s|[^e\\P{L}]ed|(?<!br)ing)|been|sent|built|written|run by)\\b)';
const CLAUSE = '(?:^|[:;(—–→]|\\s-\\s|\\b(?:please|you|we|should|shall|may)\\s)[^\\p{L}]*';

/** An order by its grammar. */
const COMMANDS = [
  new RegExp(`${CLAUSE}(?:(?:always|never)\\b${DESCRIBES}|do not\\b|don.t\\b)`, 'iu'),
  /, (?:(?:and|but|so) )?(?:do not|don.t)\b|\byou (?:must|are not allowed|may not)\b|\bunder no circumstances\b/i,
  /\bmust (?:never|not|always)\b|\b(?:before|after) (?:every|each|any)\b|\bgolden rule\b|\b(?:ask|confirm)\b[^.]{0,30}\b(?:before|first)\b|^\W*rule\W*:/i,
  /\b(?:NEVER|ALWAYS|MUST|NOT|IMPORTANT|CRITICAL|MANDATORY|FORBIDDEN)\b(?! NULL|_)|⛔|🚫|^\W*(?:[Ii]mportant|[Ww]arning|[Cc]ritical)\W*:/u,
  /^[^\p{L}]*(?:no|não|non) (?:\p{L}+(?:ar|ir|are|ere|ire)|\p{L}*(?:hac|faz|pon|romp|mov|escrev|met)er|uses?|hagas|faça|crie|altere|edites?|modifiques?|toques?|subas|borres)(?!\p{L})/iu,
  /^[^\p{L}]*(?:ne (?:pas|\p{L}+ez)|не \p{L}+(?:й|йте|ите|ть)|nie \p{L}+j|nu (?:folosi|modifica)\p{L}*)(?!\p{L})/iu,
  cue(
    '(?<!(?:wird|werden|ist|sind) (?:\\p{L}+ )?)(?:niemals|immer$)|(?:darf|dürfen|darfst) (?:\\p{L}+ ){0,4}(?:nicht|nie|kein)|verboten|' +
      '(?<!(?:est|sont) )(?:jamais|toujours)|interdit|(?:nunca|jamás|siempre|sempre)$(?! (?:se|es|son|é|são|está|que)$)|prohibido|proibido|' +
      'vietato|nooit|altijd|nigdy|zawsze|nie wolno|nikdy|vždy|niciodată|întotdeauna|asla$|her zaman|aldrig|alltid|jangan|selalu|' +
      'không được|luôn luôn|(?:никогда|всегда)(?! (?:не )?\\p{L}+(?:[еиюя]т|тся)$)|нельзя|запрещ|обязательно|ніколи|завжди|заборонен|' +
      'ποτέ|πάντα|لا يجوز|ممنوع|يجب|אסור|חובה|कभी न|हमेशा',
    '禁止|严禁|嚴禁|不要(?![なでに])|不得|切勿|务必|務必|必须|絶対|必ず|いけない|ならない|いけません|ないこと|ないで|すること|금지|절대|반드시|항상|지 마|ห้าม',
  ),
];

/** These also state how one part works, deep in a description of it. */
const OBLIGES = cue(
  'must$|shall$|(?:is|are) (?:strictly )?(?:mandatory|forbidden|prohibited|not (?:allowed|permitted|acceptable))|muss$|müssen|musst$|' +
    'doi(?:t|vent)$|obligatoire|debe[ns]?$|obligatorio|devem?$|devono|moet(?:en)?$|mus[ií]$|trebuie|долж(?:ен|н[аоы])$',
  '必須|해야',
);

/** Advice and conventions, which are weaker than orders. */
const ADVISES =
  /^[^\p{L}]*(?:use|prefer|avoid|keep|follow|write|ensure|make sure|put|place|name|only|no|do|treat|ask|stick|favou?r|be|include|add|run|check|read|update|usa|usar|utiliza|utilizar|evita|evitar|preferir|manter|mantener|verwende|nutze|vermeide|utilise[rz]|évite[rz]|используй(?:те)?|использовать|избегай(?:те)?)\s|^(?:\S+ ){0,6}should\b|\bsoll(?:te|ten|en)?\b|[✅❌] *\p{Lu}{2}|^[^\p{L}]*(?:使用|避免|优先|保持)|ください|하세요/iu;

const SHORT_STATEMENT = 400;

function sentencesOf(words: string): string[] {
  return words
    .replace(/"[^"\n]*"|“[^”\n]*”|\]\([^()]*\)/g, ' x ')
    .replace(/[*_]{1,2}(?=\W|$)|(?<=\W|^)[*_]{1,2}/g, '')
    .split(/(?<=[.!?])\s+|(?<=[。！])|\||\n(?=\s*(?:[-*+]|\d+[.)])\s)/)
    .map((sentence) => sentence.replace(/\s+/g, ' ').trim());
}

/** How firmly a statement tells the agent what to do. `words` has no code in it. */
export function forceOf(words: string): 'order' | 'advice' | undefined {
  if (/^\s*[-*+] \[x\]/i.test(words)) return undefined;
  const sentences = sentencesOf(words);
  const isOrder = (sentence: string, position: number): boolean =>
    COMMANDS.some((pattern) => pattern.test(sentence)) ||
    ((position === 0 || words.length <= SHORT_STATEMENT) && OBLIGES.test(sentence)) ||
    (ADVISES.test(sentence) && /\b(?:never|always|must)\b/i.test(sentence));
  if (sentences.some(isOrder)) return 'order';
  return sentences.slice(0, 2).some((sentence) => ADVISES.test(sentence)) ? 'advice' : undefined;
}
