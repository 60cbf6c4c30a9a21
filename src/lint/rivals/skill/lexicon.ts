/** Words of one meaning, in English and Spanish. The first of each line stands for the rest. */
export const SYNONYMS = `
review reviewer audit auditor critique inspect assess assessment revisar revisa revision revisor auditar audita auditoria
check checker verify verifier verification validate validator validation scan scanner verificar verifica comprobar validar
debug debugger troubleshoot troubleshooter diagnose diagnosis diagnostic depurar depura depuracion diagnosticar
fix fixer repair resolve solve solver resolver corregir corrige arreglar arregla solucionar
bug error defect crash failure bugfix fallo errores
plan planner planificar planifica planificacion planificador planes
execute executor execution ejecutar ejecuta
brainstorm ideate ideation
spec specification prd especificacion
requirement requisito
test tester qa prueba probar
e2e playwright cypress selenium
document documentation documenter doc documentar documenta documentacion
release publish publicar lanzamiento
deploy deployment deployer desplegar despliega despliegue
security secure vulnerability owasp appsec seguridad vulnerabilidad vulnerabilidades
threat amenaza
refactor refactorer simplify simplifier simplification cleanup refactorizar refactoriza refactorizacion simplificar
optimise optimize optimiser optimizer optimisation optimization performance perf profiler bottleneck optimizar optimiza rendimiento
architecture architect architectural arquitectura arquitecto
design designer disenar disena diseno
dependency dep dependencia
update upgrade updater outdated actualizar actualiza actualizacion desactualizada
migrate migration migrar migracion
explore explorer exploration understand explain explainer explorar explora entender explicar
research researcher investigar investigacion
write writer create creator creation generate generator generation draft make maker add new author prepare compose crear crea generar genera escribir escribe redactar redacta anadir
reply respond response answer responder responde respuesta
receive address followup recibir
feedback comment comentario
translate translator translation localise localize localisation localization i18n traducir traduce traduccion
summarise summarize summary resumir resumen
accessibility a11y wcag accesibilidad
database db
frontend ui interfaz
api endpoint
ci cicd
monitor observability monitorizar
incident outage incidente
lint linter
compliance cumplimiento
feature functionality funcionalidad
code codebase codigo
change diff cambio
skill habilidad
message mensaje
branch rama
issue incidencia
analyse analyze analysis analyzer analyser analyst analizar analiza analisis
configure configuration config setup configurar configura configuracion
implement implementation implementer implementar implementa
presentation slide pptx powerpoint presentacion
spreadsheet xlsx excel
javascript js
typescript ts
kubernetes k8s
postgres postgresql
dotnet csharp
`;

/** Phrases that mean one word, written without accents. */
export const PHRASES: readonly (readonly [RegExp, string])[] = [
  [/\b(?:pull|merge)[ _-]requests?\b|\bprs\b/gi, 'PR'],
  [/\btest[ -]driven\b|\bred[ -]green\b|\brojo[ -]verde\b/gi, 'TDD'],
  [/\bend[ -]to[ -]end\b/gi, 'E2E'],
  [/\brelease[ -]notes?\b/gi, 'changelog'],
  [/\broot[ -]cause\b/gi, 'debugging'],
  [/\bfollow[ -]up\b/gi, 'followup'],
  [/\bclean[ -]up\b/gi, 'cleanup'],
  [/\bfront[ -]end\b/gi, 'frontend'],
  [/\bbases? de datos\b/gi, 'database'],
  [/\b(next|node|vue|nest)\.?js\b/gi, '$1js'],
  [/\bc#|\B\.net\b/gi, 'dotnet'],
  [/\bc\+\+/gi, 'cpp'],
  [/\breact[ -]native\b/gi, 'ReactNative'],
];

/** Grammar, and the words that any skill says of itself. */
export const FILLER = `
a an the and or of to in on for with without by from as at into is are be been it its this that these those you your i we our
they their any all each every when whenever before after while if not no so than then also such like via per can will should
must may do does has have how what which who about across through including other more e g etc up out
use used using user ask asked want need mention say trigger invoke invoked help helper proactively immediately always
expert expertise specialist specialise specialize specialized pro master senior elite engineer developer development dev agent subagent
assistant guide guidance guideline pattern best practice workflow strategy comprehensive advanced modern effective systematic
thorough structured professional complete full quick smart management manage manager tool toolkit work provide ensure
handle perform support focus based example context specific existing excellence
el la los las un una unos unas y o de del al en con sin por para que se su sus lo es son como cuando antes despues contra sobre
usar usa usalo utiliza usuario pide siempre este esta experto especialista agente
`;

/** Words that say nothing of a skill's subject, since most work on software involves them. */
export const COMMONPLACE = `
code change project repo repository software app application task feature quality write run check analyse implement
request git local current cycle process system file proyecto ciclo
`;

/** Fields of work. In a name they narrow the job, whether or not the description repeats them. */
export const FIELDS = 'ux frontend backend database api mobile network seo content prompt legal data infrastructure';

/** Technologies. The same job on two different ones is two jobs. */
export const TECHNOLOGIES = `
python javascript typescript java kotlin swift go golang rust ruby php dotnet cpp scala elixir dart perl bash powershell sql
react reactnative vue vuejs angular svelte nextjs nodejs nestjs nuxt flutter android ios django flask fastapi rails laravel spring
postgres mysql sqlite mongodb redis graphql grpc docker kubernetes terraform ansible helm aws azure gcp vercel netlify cloudflare
github gitlab bitbucket jira slack notion figma unity godot solidity pdf docx
`;

/**
 * Jobs, the most specific first. Each lists the sets of words that name it, joined by "+".
 * After "|" come words that belong to the job and so do not narrow it.
 */
export const JOBS = `
answer-review: receive+review reply+review receive+feedback receive+pr fix+feedback pr+feedback | pr fix
threat-model: threat | model security
dependencies: dependency+review dependency+update dependency+check dependency+security
security: security | review
accessibility: accessibility | review test
architecture-review: architecture+review
execute-plan: execute+plan implement+plan
test-plan: test+plan
tdd: tdd | test
browser-test: e2e browser+test web+test webapp+test | frontend
changelog: changelog | update
incident: incident | reply
fix-ci: fix+ci debug+ci | bug pr
debug: debug fix+bug bug+investigate bug+hunter bug+detective | issue
optimise: optimise | review
review: review | pr
commit: commit | message conventional push
pull-request: write+pr open+pr | description title
write-skill: write+skill
release: release | version
deploy: deploy
refactor: refactor | cleaner
test: test | unit automation automator suite runner coverage
document: document technical+write readme | update
plan: plan brainstorm design+feature | spec requirement breakdown
spec: spec requirement
explore: explore research+code
research: research | deep web
translate: translate
triage: triage | issue bug
migrate: migrate
lint: lint | fix
`;
