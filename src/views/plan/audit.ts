import { unique } from '../../base/collections';
import { plural } from '../../base/wording';
import type { Audit, AuditedPassage, Place, Remark } from '../../features/audit';
import {
  bySection,
  DEFERRED,
  digestOf,
  dropsOf,
  forWhom,
  moveOf,
  quote,
  savingOf,
  verdictOf,
  type Passages,
} from '../audit/wording';
import { renderDocument } from '../page/document';
import { html, type Html } from '../page/html';
import { button, section } from './controls';
import { AUDIT_SCRIPT } from './script';
import { PLAN_STYLE } from './style';

/** More than this is folded, since the mistakes would drown among the harmless changes. */
const OPEN_LOSSES = 8;
const OPEN_ROWS = 5;
const LONGEST = 400;

export interface AuditContext {
  readonly since: string;
  /** The folder's name, where the workspace has several. */
  readonly folder?: string;
  readonly isHandedOver: boolean;
  /** Why the agent's reasons could not be read. */
  readonly reasonsFault?: string;
  readonly nameOf: (path: string) => string;
  /** The number by which the page names a place. */
  readonly linkTo: (place: Place) => number;
}

/** The frame, which is sent each `auditBody` in turn. */
export function renderAuditPage(nonce: string): string {
  const body = html`<div id="audit">
    <main><p role="status">Comparing…</p></main>
  </div>`;
  return renderDocument({ title: 'Audit', style: PLAN_STYLE, script: AUDIT_SCRIPT, body, nonce });
}

export function auditFailure(reason: string): Html {
  return html`<main>
    <h1>No audit could be made</h1>
    <p role="alert">${reason}</p>
    <p class="row">${button('base', 'Compare with…')}</p>
  </main>`;
}

export function auditBody(audit: Audit, context: AuditContext): Html {
  const { passages, problems, notes, clients } = audit;
  const isUntouched = audit.ok && passages.length === 0 && clients.every(({ before, after }) => before === after);
  const { lost, explained, changed, reworded, deferred, moves } = digestOf(passages);
  const part = (title: string, rows: readonly Html[], shown = OPEN_ROWS): Html | false =>
    rows.length > 0 &&
    section(
      title,
      html`${rows.slice(0, shown)}
      ${rows.length > shown && fold(title, `${rows.length - shown} more`, rows.slice(shown))}`,
    );
  const losses = (all: readonly AuditedPassage[], isOpen: boolean): Html[] =>
    bySection(all)
      .sort((a, b) => Number(b.some(({ isRule }) => isRule)) - Number(a.some(({ isRule }) => isRule)))
      .map((group) => lostSection(group, isOpen, context));
  const remarks = (all: readonly Remark[]): Html[] =>
    all.map(({ source, message }) => html`<p>${source && link('open', source, context)} ${message}</p>`);
  const rewordings = reworded.map((one) => rewording(one, context));
  const rules = deferred.map(({ text, to }) => html`<p>${quote(text, LONGEST)} ${to && link('open', to, context)}</p>`);
  const moved = moves.map((group) => {
    const [[what, whence], { to }] = [moveOf(group, context.nameOf), group[0]];
    return html`<p>${what} ${to && link('open', to, context)} <span class="note">from ${whence}</span></p>`;
  });
  const waiting = context.isHandedOver ? 'Waiting for your agent to save a change.' : 'No instruction has changed.';
  return html`<header>
      <div class="row">
        <div class="first" role="status">
          <span id="saving" class="${!audit.ok && 'over'}">${isUntouched ? waiting : verdictOf(audit)}</span>
          Own tokens on every turn:
          ${clients.map((client, n) => html`${n > 0 && ' · '}<span class="saves">${savingOf(client)}</span>`)}
        </div>
        ${button('base', 'Compare with…')}${button('copy', 'Copy summary', 'primary')}
      </div>
    </header>
    <main>
      <h1>Audit since ${context.since}${context.folder && ` in ${context.folder}`}</h1>
      <p class="note">It follows each passage that an agent got on every turn, and updates as files change.</p>
      ${context.reasonsFault && html`<p class="near">The agent's reasons cannot be read: ${context.reasonsFault}</p>`}
      ${part('Problems', remarks(problems), OPEN_LOSSES)}
      ${part('Lost', losses(lost, lost.length <= OPEN_LOSSES), 2 * OPEN_LOSSES)}
      ${part('Reworded', rewordings, Math.min(changed.length || OPEN_ROWS, OPEN_ROWS))}
      ${part('Lost, with a reason', losses(explained, explained.length <= OPEN_ROWS))} ${part(DEFERRED, rules)}
      ${part('Moved', moved)} ${part('Notes', remarks(notes))}
    </main>`;
}

/** `key` lets the page keep it open or closed when it is drawn again. */
function fold(key: string, summary: Html | string, rows: readonly Html[], isOpen = false): Html {
  return html`<details data-key="${key}" ${isOpen && 'open'}>
    <summary>${summary}</summary>
    ${rows}
  </details>`;
}

function link(action: 'diff' | 'open', place: Place, { nameOf, linkTo }: AuditContext): Html {
  const [title, name] = [action === 'diff' ? 'Show the diff' : 'Open the file', `${nameOf(place.path)}:${place.line}`];
  return html`<button data-action="${action}" data-value="${linkTo(place)}" title="${title}">${name}</button>`;
}

function lostSection(group: Passages, isOpen: boolean, context: AuditContext): Html {
  const [first] = group;
  const rules = group.filter(({ isRule }) => isRule);
  const reasons = unique(group.flatMap(({ reason }) => reason ?? []));
  const count = plural(group.length, 'passage') + (rules.length > 0 ? `, with ${plural(rules.length, 'rule')}` : '');
  const summary = html`<b>${quote(first.heading ?? context.nameOf(first.from.path), 60)}</b>
    <span class="note"
      >· ${count}<span class="excerpt">: ${quote(reasons[0] ?? (rules[0] ?? first).text, 160)}</span></span
    >`;
  const rows = group.map(
    (one) =>
      html`<div class="loss">
        <div>
          <p>${one.isRule && html`<span class="mark near">Rule</span>`} ${quote(one.text, LONGEST)}</p>
          <p class="note">
            ${link('diff', one.from, context)}
            ${one.to ? html`is in ${link('open', one.to, context)}, which nothing leads to` : 'was deleted'}${forWhom(one)}.
            ${one.reason}
          </p>
        </div>
        <button class="button" data-action="restore" data-value="${one.id}">Restore</button>
      </div>`,
  );
  return fold(`${first.reason ? 'explained' : 'lost'} ${first.sections[0] ?? ''}`, summary, rows, isOpen);
}

function rewording(passage: AuditedPassage, context: AuditContext): Html {
  const [{ from, to, text, newText = '' }, drops] = [passage, dropsOf(passage)];
  return html`<p class="note">
      ${link('diff', from, context)} ${to && to.path !== from.path && html`→ ${link('open', to, context)}`}
      ${drops && html`<span class="near">drops ${drops}</span>`}
    </p>
    <div class="pair"><del>${quote(text, LONGEST)}</del><ins>${quote(newText, LONGEST)}</ins></div>`;
}
