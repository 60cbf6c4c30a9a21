import { createHash } from 'node:crypto';
import { html, type Html } from './html';

interface Parts {
  readonly title: string;
  readonly style: string;
  readonly body: Html;
  readonly script: string;
  /** Without it, the document has no script. */
  readonly nonce?: string;
}

/** A whole document that can load nothing, and runs no style or script but its own. */
export function renderDocument({ title, style, body, script, nonce }: Parts): string {
  const policy = [
    "default-src 'none'",
    "base-uri 'none'",
    "form-action 'none'",
    `style-src 'sha256-${createHash('sha256').update(style).digest('base64')}'`,
    ...(nonce ? [`script-src 'nonce-${nonce}'`] : []),
  ].join('; ');
  // Joined by hand, since a formatter's white space inside the style would break its hash.
  return [
    '<!doctype html><html lang="en"><head><meta charset="utf-8">',
    html`<meta http-equiv="Content-Security-Policy" content="${policy}" />`.markup,
    '<meta name="viewport" content="width=device-width, initial-scale=1">',
    html`<title>${title}</title>`.markup,
    `<style>${style}</style></head><body>`,
    body.markup,
    nonce ? `<script ${html`nonce="${nonce}"`.markup}>${script}</script>` : '',
    '</body></html>\n',
  ].join('\n');
}
