// The wording of guidance. Every pattern reads one clause, in lower case and without accents or emphasis.
import { memoByText } from '../../base/memo';
import { wordsIn } from './sentences';

/** Word boundaries apply to the spaced alternatives only: Chinese, Japanese and Korean have none to rely on. */
function cue(spaced: readonly string[], unspaced?: string): RegExp {
  return new RegExp(`\\b(?:${spaced.join('|')})(?![a-z_])${unspaced ? `|${unspaced}` : ''}`);
}

export function withoutAccents(text: string, form: 'NFD' | 'NFKD'): string {
  const bare = text.normalize(form).replace(/[\u0300-\u036f]/g, '');
  return bare.normalize('NFC');
}

export function folded(text: string): string {
  if (!/[^ -)+-~]| {2}/.test(text)) return text.toLowerCase();
  return withoutAccents(text, 'NFD').replaceAll('*', '').replaceAll('’', "'").replace(/\s+/g, ' ').toLowerCase();
}

/** Whether the text is in the language of a set of cues. A stray word says nothing. */
function isWordedWith(common: RegExp): (text: string) => boolean {
  return memoByText((text) => {
    const words = wordsIn(text);
    return words.filter((word) => common.test(word)).length > words.length / 12;
  });
}

export const isEnglish = isWordedWith(
  /^(?:the|an|and|or|of|to|for|with|from|by|is|are|its?|this|that|when|if|not|before|after|first|(?:get|list|return|create|call)s?|search|us(?:es|ing))$/i,
);
export const isSpanish = isWordedWith(/^(?:el|los|las|una?|y|del|al|con|cuando|sus?|sin|devuelve|obtiene|crea)$/i);

const THIS = '(?:it|this|me)(?: (?:tool|skill|agent|subagent|function|command|one))?';
const START = '(?<=^[^a-z]{0,6}|[,(—–-] ?|\\bbut |\\bpero |\\bmas |\\bmais |\\baber )';

/** Rules a use out. */
export const EXCLUSION = cue(
  [
    `(?:do not|don't|never|must not|should not|shouldn't|avoid) (?:us(?:e|ing)|call(?:ing)?|invok(?:e|ing)|trigger|activate|load)(?: ${THIS}(?! (?:parameter|param|field|option|flag|argument))| (?:for|to|when|if|on|unless|as|both|just|merely|during|directly|proactively)|(?=\\W*$))`,
    `(?:not|n't|never|cannot) (?:to )?be (?:used|called|invoked|triggered) (?:for|to|when|if|on|as|unless)`,
    `(?:(?:use|call|invoke)(?: ${THIS})? only|only (?:use|call|invoke)(?: ${THIS}| \\w+)?) (?:when|if|for|after|once|as)|(?:us|utiliz)\\w+ (?:solo|solamente|somente|apenas)|n'utiliser qu\\w*|nur (?:.{0,60} )?verwenden`,
    `(?:when|where) (?:not to|to not) (?:use|call|invoke|trigger)|when to (?:avoid|skip)|out of scope|anti-triggers?`,
    `(?:not|isn't|aren't) (?:intended|meant|designed|suitable|suited|appropriate|recommended|ideal|good|useful|built) (?:for|to|when|as)`,
    `(?:${THIS} is|it's|is) not for|${THIS} isn't for|(?:unsuitable|overkill|wrong tool) for`,
    `${START}(?:not|never) (?:for|when)|(?<=\\b(?:use|for) .{3,200}, )not to`,
    `(?<=^\\W{0,6}(?:this is )?)not an?|not a (?:substitute|replacement) for`,
    `${START}(?:skip|avoid)(?: ${THIS})?(?: only)? (?:for|when|if)|does(?: not|n't) (?:apply|trigger|activate) (?:to|for|when|on)`,
    `(?:no|nunca) (?:l[oa] |se |debe |debes |debe ser )?(?:us|utili[cz]|invo[cq]u?|activ|llam|emple)(?:ar|es|e|arse|arl[oa]|ad[oa])(?: (?:est[ao](?: \\w+)?|para|cuando|quando|si|se|en|em|amb[oa]s)|(?=\\W*$))`,
    `nao (?:[oa] |deve |deve ser )?(?:us|utiliz|invo[cq]u?|cham)(?:ar|e|ad[oa])(?: (?:est[ae](?: \\w+)?|para|quando|se|em|amb[oa]s)|(?=\\W*$))`,
    `(?:no|nao) (?:sirve|serve|(?:es |e |esta )?(?:apt|adecuad|adequad|pensad|indicad)[oa]|es|e) para|${START}(?:no|nao) para`,
    `ne (?:pas|jamais) (?:l')?(?:utiliser|appeler|employer)|(?:n'|ne l')utilisez? (?:pas|jamais)|ne (?:convient|sert) pas|pas (?:destine|adapte|concu)e?|${START}pas pour|ne doit pas etre utilisee?`,
    `(?:nicht|niemals|nie) (?:.{0,80} )?(?:verwenden|benutzen|nutzen|aufrufen|einsetzen|verwendet werden|geeignet|gedacht)|(?:verwende|nutze|benutze)n? (?:\\w+ ){0,3}nicht|${START}nicht fur|ungeeignet`,
  ],
  '(?:不要|请勿|請勿|切勿|不应|不應|不能|不可|禁止|不得)(?:同时|将.{1,8})?(?:使用|用于|用於|用来|调用)|不适用|不適用|不适合|不適合|不用于|' +
    '(?:使用|利用)(?:しない|せず|しません|不可|禁止)|使わ(?:ない|ず)|には(?:使え|向か|向いてい|適し|適さ)(?:ません|ない|ていません)|対象外|' +
    '(?:사용하|쓰|호출하)지 ?(?:마|않|말)|용도가 아|적합하지 않|대상이 아|사용 ?금지',
);

/** Limits on calls and rules for parameters borrow the wording of exclusions. */
export const LIMIT = cue(
  [
    'more than|(?:too|so) (?:often|frequently|many)|repeatedly|twice|in parallel|in a loop|concurrently',
    `(?:call|use) ${THIS} (?:again|without|before|until|with)|(?:this|the) (?:parameter|field|argument|flag|option)`,
    '(?:mas|mais|plus) de \\d+|mehr als|parametros?|parametres?',
  ],
  '超过|回以上|[번회] 이상|参数|パラメータ|매개변수',
);

/** Sends a case elsewhere, whatever the other is called. */
export const REDIRECT = cue(
  [
    '(?:use|call|try|prefer|see|invoke|run) (?!this\\b|it\\b|when\\b).{1,120} instead(?! of)',
    `(?<=^\\W{0,6})for (?!(?:more|further|full|an?y? ?\\w*) (?:details?|info\\w*|examples?)|details|examples?|usage|syntax).{3,120}, (?:see|use|call) (?!this\\b|it\\b)(?:the )?\\W?[\\w-]+\\W?(?: (?:tool|skill|agent))?(?=\\W*$)`,
    'instead,? (?:use|call|try|invoke)|(?:instead of|rather than) this',
    '(?:superseded|replaced) by (?:the )?\\S+ (?:tool|skill|agent)',
    'en su lugar|em seu lugar|em vez d(?:isso|est[ae])|a (?:la|sa) place(?! d)|utilise[rz]? plutot|stattdessen',
  ],
  '改用|代わりに.{0,80}(?:使|利用)|대신.{0,80}(?:사용|쓰|쓴)',
);

export const DEPRECATED =
  /^\W{0,6}(?:(?:this|it)(?: \w+)? (?:is|has been) (?:now )?)?(?:deprecated|obsolete|obsolet[oa]|veraltet|deprecie)(?:\s*(?:[^\w\s]|$)| (?:in favou?r|since|use|and|alias)\b)|[[(]deprecated[\])]|已弃用|已废弃|^\W{0,2}非推奨/;

/** Makes a name in the same clause a boundary, whatever else the clause says. */
export const CONTRAST = cue([
  'instead|rather than|unlike|as opposed to|in contrast|differs from|different from|distinct from|not to be confused|otherwise|in favou?r of|(?:superseded|replaced) by',
]);

/** Says how to choose in its own favour, or that there is nothing to choose. */
export const PREFERENCE = cue(
  [
    `prefer(?:red)? (?:using )?${THIS}|preferred (?:over|to)|(?:use|choose|pick) ${THIS} (?:over|instead of|rather than)`,
    '(?:better|faster|cheaper|slower|simpler|more \\w+) than|alias (?:for|of|de|fur|para)|same as|shorthand for|supersedes',
    'prefiere|prefira|preferez|bevorzugen?',
  ],
  '优先|優先|우선|别名|別名|별칭',
);

/** English wording that points at an alternative, read up to the name. */
export const POINTER =
  /\b(?:use|using|call|try|see|prefer|choose|pick|consider|invoke|run|(?:switch|go|goes|defer|defers|delegate|leave \w+|fall back) to|belongs? (?:to|in)|reach for|(?:handled|covered) by|that(?:'s| is))\b(?! (?:this|it|when|whenever|for|to|with|after|before|as)\b)|→|->/;

/** Read from just after the name. */
export const POINTED_AT =
  /^\W{0,3}(?:(?:tool|skill|agent) )?(?:is (?:for|better|preferred|the)|handles|covers|should be used)\b/;

/** The other is a step before or after this one, or the source of its input. */
export const SEQUENCE = cue(
  [
    'first|before(?:hand)?|after(?:wards?| this| that| \\w+ing)|after(?= \\W?\\w+_)|then|next|later|prior to|followed by|once|together|alongside|in (?:conjunction|combination)|automatically|internally',
    '(?:returned|obtained|created|provided|started|produced) (?:by|from|with|via|using)',
    'to (?:get|find|obtain|discover|retrieve|look up|list|see|fetch) (?:\\S+ ){0,4}(?:\\w*ids?|identifiers?|coordinates|available|valid|one|it|them|results?|status)|to (?:poll|monitor|verify)|use the \\w+ (?:from|with)',
    'primer[o]|primeiro|antes|despues|depois|luego|tras|apos|(?:devuelt|obtenid|retornad|obtid)[oa]s?',
    "d'abord|avant|apres|ensuite|puis|(?:renvoye|retourne|obtenu)e?s? (?:par|avec|via)|zuerst|zuvor|vorher|danach|nach dem|anschlie\\S+|bevor",
  ],
  '(?<![优優])先|之前|之后|然后|返回的|获取的|获取到的|前に|後に|後で|まず|で取得した|먼저|전에|후에|다음에|반환된|반환한',
);

export const WHEN_TO_USE = cue(
  [
    `(?:use[ds]?|call|invoke[d]?|trigger(?:s|ed)?|activates?|load|run|apply)(?: ${THIS})?(?: (?:only|proactively|immediately|automatically))? (?:when(?:ever)?|if|for|before|after|during|on|at|any ?time)`,
    `(?:use|call|invoke) ${THIS} (?:to|as|first|instead)|use (?:to|proactively)|(?:must|should) (?:be used|use this|call this)`,
    '(?:useful|ideal|best|great|perfect|good|helpful|suitable|essential|handy|recommended) (?:for|when|if|to)|when to use|use cases?|triggers?(?=:)',
    'when(?:ever)? (?:you|the user|a user|users|asked|someone)|if (?:the user|you need|you want)',
    '(?:us|utiliz|activ|invoc)(?:a|ar|e|al[oa]|ese)(?: \\S+){0,2} (?:cuando|quando|para|si|antes|despues|al|ao)|(?:util|ideal) (?:para|cuando|quando)|(?:cuando el|quando o) usuario',
    'utilise[rz]?(?: \\S+){0,2} (?:quand|lorsqu\\S*|pour|si)|utile (?:pour|quand)|(?:verwenden?|nutzen?|einsetzen)(?: \\S+){0,3},? (?:wenn|um|fur|bei)|(?:nutzlich|geeignet) fur',
  ],
  '适用于|適用於|时使用|時使用|时调用|当用户|使用场景|(?:とき|時|場合|際)に(?:使|利用|呼)|(?:때|경우|시)에? ?(?:사용|쓴|호출)',
);
