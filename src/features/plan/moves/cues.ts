/** Word beginnings for scripts that put spaces between words, and plain parts for those that do not. */
function cue(spaced: string, unspaced: string): RegExp {
  return new RegExp(`(?<![\\p{L}-])(?:${spaced.replaceAll('$', '(?![\\p{L}-])')})|${unspaced}`, 'iu');
}

/** Headings over text that must be known before anyone would think of looking it up. */
export const BINDING = cue(
  'always|never|do not|don.t|must$|ask first|prohibit|forbidden|banned|required|boundar|guard|constraint|critical|important|mandatory|' +
    'non-negotiable|safety|security|secrets|privacy|principle|polic(?:y|ies)|default|core$|golden|every$|before you|pre-work|' +
    'immer$|niemals|verbot|sicherheit|grunds[aä]tz|wichtig|toujours|jamais|interdi|sécurité|principe|siempre|nunca|' +
    'seguridad|principio|princípio|sempre|proib|segurança|sicurezza|divieti|altijd|nooit|veiligheid|zawsze|nigdy|bezpiecz|' +
    'всегда|никогда|запре|безопасн|принцип|важн',
  '禁止|安全|原则|原則|必须|必須|重要|セキュリティ|금지|보안|원칙|필수',
);

/** Headings over text for every task, which may still have a part for one task. */
export const GENERAL = cue(
  'general|rules?$|guidelines|conventions?$|style$|standards|overview|about$|introduction|architecture|structure|' +
    'terminology|tone$|behaviou?r|(?:key|common|essential) commands|' +
    'allgemein|regeln|richtlinien|konvention|überblick|stil$|général|règles|aperçu|reglas|normas|convenci|estilo|' +
    'regras|geral|gerais|convenç|regole|algemeen|regels|zasady|общие|правила|стиль|обзор',
  '规则|規則|规范|規約|概述|概要|通用|ルール|方針|규칙|개요|컨벤션',
);

export const PROHIBITION = cue(
  'never|always|do not|don.t|must not|forbidden|prohibited|nie$|niemals|immer$|verboten|jamais|toujours|interdit|' +
    'nunca|siempre|sempre|prohibido|proibido|mai$|vietato|nooit|altijd|nigdy|zawsze|никогда|всегда|нельзя|запрещ',
  '禁止|不要|不得|切勿|絶対|いけない|ならない|금지|절대',
);

/** Words that tie text to an occasion. */
export const OCCASION = cue(
  'when$|whenever|wenn$|falls$|beim$|quand$|lorsqu|cuando$|quando$|wanneer|gdy$|kiedy|когда|если',
  '場合|とき|際[はに]|时[，,]|時[，,、はに]|경우|때',
);

export const EVERY_TASK = cue(
  '(?:every|each|any|all) (?:\\p{L}+ )?(?:task|change|turn|session|request|repl|response|code$|file)|before any|in doubt|unsure|' +
    '(?:in|on|with) this (?:repo|project|codebase)|(?:writing|editing|changing) code|jede[rmn]? aufgabe|chaque tâche|cada tare[af]',
  '所有任务|すべての|全ての|모든 작업',
);

/** Headings that name a job. */
export const TASK = cue(
  'how to|(?:add|creat|writ|runn|updat|upgrad|handl|sett|generat)ing$|releas|deploy|publish|migra|troubleshoot|debug|' +
    'set-?up|install|testing|tests$|pull request|pr$|runbook|playbook|recipe|procedure|scaffold|translations|i18n|' +
    'veröffentlich|bereitstell|déploi|desplieg|implanta|rilascio|релиз|развёрт|разверт|миграц',
  '发布|部署|迁移|步骤|リリース|デプロイ|手順|배포|절차',
);
