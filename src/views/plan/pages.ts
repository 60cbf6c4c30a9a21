import { listOf } from '../../base/wording';
import { clientName, formatTokens } from '../figures';
import { renderDocument } from '../page/document';
import { html, type Html } from '../page/html';
import { button, section } from './controls';
import type { AppliedPlan, ShownPlan, ShownStep, Undone } from './data';
import type { FileDiff } from './diff';
import { PLAN_SCRIPT } from './script';
import { PLAN_STYLE } from './style';
import { figuresOf, savingOf, whyNoSteps } from './wording';

const LINES_IN_VIEW = 8;

export function renderPlanPage(body: Html, nonce: string): string {
  return renderDocument({ title: 'Slimming Plan', style: PLAN_STYLE, script: PLAN_SCRIPT, body, nonce });
}

export function waitingPage(): Html {
  return html`<main>
    <h1>Slimming plan</h1>
    <p role="status">Pricing the steps…</p>
  </main>`;
}

export function failurePage(reason: string): Html {
  return html`<main>
    <h1>No plan could be made</h1>
    <p role="alert">${reason}</p>
    <p class="row">${button('plan', 'Plan again', 'primary')}</p>
  </main>`;
}

/** `choices` are the ticks that the user has changed, by the step's id. */
export function reviewPage(plan: ShownPlan, choices: ReadonlyMap<string, boolean>, canUndo = false): Html {
  const { steps } = plan;
  const heading = html`<h1>Slimming plan for ${subjectOf(plan)}</h1>
    ${canUndo && html`<p class="note">You can still undo <button data-action="applied">the last plan that you applied</button>.</p>`}`;
  const more = html`${button('ask', 'Ask a model')}${button('move', 'Move a section…')}`;
  const offer =
    plan.before.own > 0 &&
    html`<div class="row offer">
      <span class="first"
        >Your own agent can judge what to move, shorten or delete. <button data-action="audit">The audit</button> then
        shows where each passage went, and lets you restore what was lost.</span
      >
      ${button('slim', 'Slim with My Agent', 'primary')}
    </div>`;
  if (steps.length === 0)
    return html`<main>
      ${heading}
      <p>${whyNoSteps(plan)}</p>
      ${offer} ${notesSection(plan)}
      <p class="row">${more}${button('plan', 'Plan again')}${button('ceiling', 'Set a ceiling')}</p>
    </main>`;
  const list = (title: string, about: string, isOptional: boolean): Html | false => {
    const items = steps.flatMap((step, index) =>
      Boolean(step.optional) === isOptional ? stepItem(plan, step, index, choices.get(step.id) ?? !isOptional) : [],
    );
    return (
      items.length > 0 &&
      section(
        title,
        html`<p class="note">${about}</p>
          <ul class="steps">
            ${items}
          </ul>`,
      )
    );
  };
  const safeOnly = steps.some(({ safe }) => safe) && html`<button data-tick="safe">only the safe ones</button> ·`;
  return html`<header>
      <div class="row">
        <div id="totals" class="first" role="status"><span id="saving">Counting…</span><span id="figures"></span></div>
        ${button('compare', 'Show diff')}${button('discard', 'Discard')}${button('apply', 'Apply')}
      </div>
      <details id="review">
        <summary id="caution" class="near"></summary>
        <ul id="warnings" tabindex="0"></ul>
      </details>
      <div id="stale" class="row" hidden>
        <span id="reason" class="first" role="alert"></span>${button('plan', 'Plan again', 'primary')}
      </div>
    </header>
    <main>
      ${heading} ${offer}
      <div class="row">
        <span class="first"
          >Tick <button data-tick="proposed">the proposed steps</button> · ${safeOnly}
          <button data-tick="none">none</button></span
        >
        ${more}
      </div>
      ${list('Proposed steps', 'Steps can share a cost, so the ticked ones are recounted together. Nothing is written until you apply.', false)}
      ${list('For you to judge', 'The heaviest come first. Only you can say whether every task needs them, so they start unticked.', true)}
      ${notesSection(plan)}
    </main>`;
}

export function appliedPage(plan: AppliedPlan, undone: Undone): Html {
  const { after, changes } = plan;
  const subject = html`<p class="note">Slimming plan for ${subjectOf(plan)}</p>`;
  if (undone === 'all')
    return html`<main>
      <h1 tabindex="-1" autofocus>The plan is undone</h1>
      ${subject}
      <p>The files are as they were before it was applied.</p>
      <p class="row">${button('plan', 'Plan again', 'primary')}${button('discard', 'Close')}</p>
    </main>`;
  const files = changes.map(
    ({ name, before }, index) =>
      html`<li>
        <button data-action="open" data-index="${index}">${name}</button>
        ${before === undefined && html`<span class="note">(new)</span>`}
      </li>`,
  );
  const hasNew = changes.some(({ before }) => before === undefined);
  const written = section(
    'Files written',
    html`<ul>
        ${files}
      </ul>
      <p>Undo puts every file back as it was${hasNew && ', and deletes the new ones'}.</p>
      <p class="row">${button('undo', 'Undo', undone === 'some' ? 'primary' : '')}</p>`,
  );
  if (undone === 'some')
    return html`<main>
      <h1 tabindex="-1" autofocus>The plan is partly undone</h1>
      ${subject} ${written}
    </main>`;
  const ceiling = html`<p>A ceiling makes the check fail when the project's own tokens grow back.</p>
    <p class="row">${button('ceiling', 'Set a ceiling', 'primary')}${button('discard', 'Close')}</p>`;
  return html`<main>
    <h1 tabindex="-1" autofocus>${savingOf(plan, after, 'past')}</h1>
    ${subject} ${figuresOf(plan, after).map((line) => html`<p class="headline">${line}</p>`)}
    ${section('Keep it that way', ceiling)} ${written}
  </main>`;
}

function subjectOf({ summary, folder }: Pick<ShownPlan, 'summary' | 'folder'>): string {
  return folder === undefined ? clientName(summary) : `${clientName(summary)} in ${folder}`;
}

function notesSection({ notes, summary }: ShownPlan): Html | false {
  const unmeasured = html`<p>
    Some items are not measured, so they have no steps. <button data-action="measure">Measure MCP Servers</button>
  </p>`;
  const lines = [...notes.map((note) => html`<p>${note}</p>`), ...(summary.complete ? [] : [unmeasured])];
  return lines.length > 0 && section('Notes', html`${lines}`);
}

function stepItem({ summary }: ShownPlan, step: ShownStep, index: number, isTicked: boolean): Html {
  const { title, saves, safe, optional, givesUp, warnings, files } = step;
  const marks = [isTicked && 'checked ', !optional && 'data-proposed ', safe && 'data-safe'];
  return html`<li>
    <label>
      <input type="checkbox" value="${index}" aria-describedby="about-${index}" ${marks} />
      <span class="title">${title}</span>
      ${safe && html`<span class="mark safe" title="No agent loses anything.">Safe</span>`}
      <span class="saves">saves ${formatTokens(saves, summary)}</span>
    </label>
    <div id="about-${index}">
      <p>${givesUp}</p>
      ${warnings.map((warning) => html`<p class="near">Warning: ${warning}</p>`)}
    </div>
    <details>
      <summary>Changes to ${listOf(files.map(({ name }) => name))}</summary>
      <p><button data-action="compare" data-index="${index}">Open in the diff editor</button></p>
      ${files.map(diffFigure)}
    </details>
  </li>`;
}

function diffFigure({ name, isNew, hunks }: FileDiff): Html {
  const shown = hunks?.map(
    ({ start, lines }) =>
      html`<div class="hunk">
        ${!isNew && html`<div class="note">Line ${start}</div>`}${runsOf(lines).map(diffRun)}
      </div>`,
  );
  return html`<figure>
    <figcaption>${name}${isNew && ' (new file)'}</figcaption>
    ${shown ?? html`<div class="hunk"><div class="note">This is too long to show here. Open it in the diff editor.</div></div>`}
  </figure>`;
}

/** Neighbouring lines that are all added, all removed or all kept. */
function runsOf(lines: readonly string[]): string[][] {
  const starts = lines.flatMap((line, index) => (line[0] === lines[index - 1]?.[0] ? [] : index));
  return starts.map((start, index) => lines.slice(start, starts[index + 1]));
}

/** A long run is folded, so that what takes its place is in view. */
function diffRun(run: readonly string[]): Html {
  if (run.length <= 2 * LINES_IN_VIEW) return html`${run.map(diffLine)}`;
  const rest = run.slice(LINES_IN_VIEW);
  return html`${run.slice(0, LINES_IN_VIEW).map(diffLine)}
    <details>
      <summary>${rest.length} more lines</summary>
      ${rest.map(diffLine)}
    </details>`;
}

function diffLine(line: string): Html {
  const text = `${line.charAt(0)} ${line.slice(1).replaceAll('\t', '    ')}`;
  if (line.startsWith('+')) return html`<ins class="line">${text}</ins>`;
  return line.startsWith('-') ? html`<del class="line">${text}</del>` : html`<span class="line">${text}</span>`;
}
