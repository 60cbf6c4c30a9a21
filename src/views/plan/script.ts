/** Sends an action and indexes, so the page cannot name a file or an edit. It is sent back a `Status`. */
export const PLAN_SCRIPT = `
const editor = acquireVsCodeApi();
const page = document.currentScript.nonce;
const all = (selector) => [...document.querySelectorAll(selector)];
const one = (id) => document.getElementById(id);
const boxes = all('input');
const send = (action, index) => {
  const ticked = boxes.filter((box) => box.checked).map((box) => Number(box.value));
  editor.postMessage({ page, action, index, ticked });
};
const recount = () => {
  one('totals').ariaBusy = 'true';
  send('recount');
};
addEventListener('change', recount);
addEventListener('click', ({ target }) => {
  const { action, index, tick } = target.closest('button')?.dataset ?? {};
  if (action) send(action, index && Number(index));
  if (!tick) return;
  for (const box of boxes) box.checked = box.matches('[data-' + tick + ']');
  recount();
});
addEventListener('message', ({ data }) => {
  if (data.page !== page) return;
  one('totals').ariaBusy = 'false';
  one('saving').textContent = data.saving;
  one('figures').textContent = data.figures;
  const { title = '', lines = [] } = data.warnings ?? {};
  one('caution').textContent = title;
  one('warnings').replaceChildren(...lines.map((textContent) => Object.assign(document.createElement('li'), { textContent })));
  one('reason').textContent = data.stale ?? '';
  one('stale').hidden = !data.stale;
  for (const button of all('#totals ~ :not([data-action=discard])')) button.disabled = !data.canApply;
});
if (boxes.length > 0) recount();
`;

/** Is sent markup that `html` made, and keeps the reader's place, folds and focus as it replaces the old. */
export const AUDIT_SCRIPT = `
const editor = acquireVsCodeApi();
const root = document.getElementById('audit');
const folds = new Map();
let drawn;
addEventListener('click', ({ target }) => {
  const fold = target.closest('summary')?.parentElement;
  if (fold) folds.set(fold.dataset.key, !fold.open);
  const { action, value } = target.closest('button')?.dataset ?? {};
  if (action) editor.postMessage({ action, value });
});
addEventListener('message', ({ data: { markup } }) => {
  if (markup === drawn) return;
  const controls = () => [...root.querySelectorAll('button, summary')];
  const [focused, { scrollTop }] = [controls().indexOf(document.activeElement), root.querySelector('main')];
  root.innerHTML = drawn = markup;
  for (const fold of root.querySelectorAll('details')) fold.open = folds.get(fold.dataset.key) ?? fold.open;
  root.querySelector('main').scrollTop = scrollTop;
  if (document.hasFocus()) controls()[focused]?.focus({ preventScroll: true });
});
editor.postMessage({ action: 'ready' });
`;
