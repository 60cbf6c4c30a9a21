import { html, type Html } from '../page/html';
import type { Action, AuditAction } from './data';

export function button(action: Action | AuditAction, label: string, kind = ''): Html {
  return html`<button class="button ${kind}" data-action="${action}">${label}</button>`;
}

export function section(title: string, body: Html): Html {
  return html`<section aria-label="${title}">
    <h2>${title}</h2>
    ${body}
  </section>`;
}
