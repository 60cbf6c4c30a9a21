import { cue } from '../../audit/orders';

/** Headings over text that must be known before anyone would think of looking it up. */
export const BINDING = cue(
  'always(?! \\w+ed$)|never|do not|don.t|must$|ask first|prohibit|forbidden|banned|required|boundar|guardrail|constraint|critical|' +
    'important(?! (?:files|paths|director|links))|mandatory|non-negotiable|invariant|guarantee|safety|secur(?:e|ity)|secrets|privacy|principle|' +
    'polic(?:y|ies)|golden|every$|before you|pre-work|(?:hard|core|strict) rules|rule (?:number )?\\d|' +
    'immer$|niemals|verbot|sicherheit|grunds[aä]tz|wichtig|pflicht|toujours|jamais|interdi|sécurité|principe|siempre|nunca|' +
    'seguridad|principio|princípio|sempre|proib|segurança|ob[lr]igat|sicurezza|divieti|altijd|nooit|veiligheid|zawsze|nigdy|' +
    'bezpie?[cč]|kritick|всегда|никогда|запре|безопасн|принцип|важн|обязательн|критич',
  '禁止|安全|原则|原則|必须|必須|重要|红线|铁律|约束|厳守|セキュリティ|금지|보안|원칙|필수',
);

/** Headings over the way that all work is done. */
export const CONVENTIONS = cue(
  'general|rules?$|guidelines|conventions?$|style$|standards|practices|discipline|naming|formatting|quality|tone$|behaviou?r|' +
    'philosophy|preferences|responsibilities|error handling|exception handling|pitfalls|gotchas|mistakes|anti-?patterns|(?:key|code|coding|design|common) patterns|checklist|where to|' +
    'definition of done|allgemein|regeln|richtlinien|konvention|stil$|général|règles|reglas?$|normas|convenci|estilo|estándar|' +
    'regras?$|geral|gerais|convenç|padrões|regole|convenzion|algemeen|regels|zasady|konwenc|pravidla|konvence|reguli|standarde|' +
    'kurallar|общие|правила|стиль|соглашени|стандарт',
  '规则|規則|规范|規範|規約|约定|风格|通用|注意|ルール|方針|スタイル|규칙|컨벤션|스타일|주의',
);

/** Headings over what the project is. */
export const OVERVIEW = cue(
  'overview|about$|introduction|purpose|goals?$|mission|summary|what (?:this|it|is)|this (?:project|repo)|project context|' +
    'überblick|übersicht|aperçu|objectif|objetivo|resumen|visão|descripción|panoramica|overzicht|przegląd|přehled projektu|обзор|о проекте',
  '概述|概要|概览|简介|개요',
);

/** Headings over how to build and test the project, and the routine of every task. */
export const ESSENTIAL = cue(
  'stack$|' +
    'technolog|toolchain|quick ?start|getting started|develop(?:ment|er|ing)$|build(?:ing)?$|test(?:s|ing)?$|lint|validation$|verif|' +
    '(?<!(?:slash|cli|user|chat|bot) )commands$|run$|workflows?$|(?:coding|work|gate) flow|loop$|git$|commit|branch|pull request|prs?$|' +
    'reviews?$|contribut|(?:starting|finishing) work|completion|communication$|role$|persona$|instructions$|tool selection|' +
    'befehle|entwicklung|commandes|développement|comandos|' +
    'desarrollo|desenvolvimento|pruebas|testes|flujo de trabajo|fluxo de trabalho|comandi|' +
    'стек|команды|сборка|тест|разработк',
  '技术栈|技術スタック|常用命令|开发命令|构建|测试|提交|工作流|开发流程|コマンド|ビルド|テスト|コミット|ワークフロー|명령어|빌드|테스트|커밋|기술 스택',
);

/** Headings over directions to other guidance. */
export const ROUTER = cue(
  'task rout|where to (?:find|look)|delegat|who owns|(?:further|required) reading|documenta[tcç]|docs$|dokumentation|skills$|документаци',
  '文档|ドキュメント|문서',
);

/** Headings over the design as a whole, whose outline most tasks need. */
export const DESIGN = cue('archite[ck]t|arquite[ct]|архитектур', '架构|架構|アーキテクチャ|아키텍처');

/** Words that tie text to an occasion. */
export const OCCASION = cue(
  'when$|whenever|wenn$|falls$|beim$|quand$|lorsqu|cuando$|quando$|wanneer|gdy$|kiedy|когда|если',
  '場合|とき|際[はに]|时[，,]|時[，,、はに]|경우|때',
);

export const EVERY_TASK = cue(
  '(?:every|each|any|all) (?:\\p{L}+ )?(?:task|change|turn|session|request|repl|response|code$|file)|before any|in doubt|unsure|' +
    '(?:in|on|with) this (?:repo|project|codebase)|(?:writing|editing|changing) code|generating code|making changes|jede[rmn]? aufgabe|chaque tâche|cada tare[af]',
  '所有任务|すべての|全ての|모든 작업',
);

/** Headings that name a job which comes up now and then. */
export const TASK = cue(
  '^\\W*how to|(?:adding|creating|upgrading|generating|regenerating|registering|extending)$|(?:add|create) (?:an?|new)$|releas|deploy|' +
    'publish|migra[tcç]|troubleshoot|debug|common (?:issues|problems|errors)|faq$|runbook|playbook|recipe|scaffold|ci/cd|' +
    'benchmark|profiling|backup|rollback|incident|translations|veröffentlich|bereitstell|fehlerbeh|fehlersuche|hinzufügen|déploi|dépannage|' +
    'ajouter|desplieg|añadir|agregar|(?:solución|resolución|solução) de problemas|implanta|adicionar|rilascio|wdroż|nasazení|' +
    'релиз|развёрт|разверт|деплой|миграц|отладк|добавлени|как добавить|устранени',
  '发布|發布|部署|迁移|排查|故障|调试|常见问题|如何|新增|添加|リリース|デプロイ|移行|トラブル|デバッグ|追加|배포|릴리스|마이그레이션|문제 해결|트러블|추가',
);

/** Headings over things to look up. */
export const REFERENCE = cue(
  'referen[cz]|référence|referência|endpoints|schemas?$|changelog|history|(?:project|current|implementation) status|^\\W*status$|recent|roadmap|todos?$|known (?:issues|limit)|' +
    'examples|glossary|catalog|inventory|resources|cheat ?sheet|appendix|(?:environment|env) var|configuration$|' +
    '(?:project|directory|repo|repository|folder|file|module|code|package) (?:structure|layout|map|tree|organi)|key files|features$|' +
    '20\\d\\d-\\d\\d|beispiele|verzeichnis|projektstruktur|exemples|ejemplos|exemplos|estructura|estrutura|historial|histórico|' +
    'справочник|пример|структура|истори',
  '参考|示例|目录结构|项目结构|更新日志|变更|一览|列表|一覧|履歴|ディレクトリ|リファレンス|디렉[토터]리|목록|이력',
);

/** Headings that mean little without the one above them. */
export const GENERIC =
  /^(?:(?:key|common|core|main|important|other|basic|available|quick) )?(?:patterns?|testing|tests|usage|examples?|notes|commands|configuration|config|setup|overview|details|reference|architecture|structure|workflow|features|tools|issues|concepts|files|api|misc\w*|uso|ejemplos|exemplos|beispiele|exemples|примеры|示例|例)$/iu;

/** The commands that build, test and check a project, in any language of prose. */
export const BUILD_COMMAND =
  /\b(?:(?:npm|pnpm|yarn|bun|deno|make|just|task|cargo|go|dotnet|mvnw?|gradlew?|composer|mix|swift|flutter|zig|turbo|nx|bazel|rake)(?: run)? (?:test|build|lint|check|clippy|typecheck|dev|verify)\b|pytest\b|ruff (?:check|format)|rspec\b|phpunit\b|ctest\b|cmake --build)/g;
