import { STYLE } from '../page/style';

/** The steps scroll, and the bar stays. It is at the top, since notifications cover the bottom of the window. */
export const PLAN_STYLE = `${STYLE}
body { display: flex; flex-direction: column; height: 100vh; }
main, header { max-width: none; margin: 0; padding-inline: max(24px, 50% - 480px); }
main { flex: 1; min-height: 0; overflow-y: auto; padding-bottom: 24px; overflow-wrap: anywhere; }
[hidden] { display: none !important; }
h1:focus { outline: none; }
h2 { margin: 20px 0 4px; }
p { margin: 4px 0; }
button { cursor: pointer; }
button:disabled { opacity: 0.5; cursor: default; }
.row { display: flex; flex-wrap: wrap; align-items: center; gap: 8px; margin: 10px 0; }
.row .first { flex: 1 1 20em; }
.button { padding: 4px 14px; border: 1px solid var(--vscode-button-border, var(--rule)); border-radius: 3px; background: var(--vscode-button-secondaryBackground); color: var(--vscode-button-secondaryForeground); white-space: nowrap; }
.button:enabled:hover { background: var(--vscode-button-secondaryHoverBackground); }
.primary { background: var(--vscode-button-background); color: var(--vscode-button-foreground); }
.primary:enabled:hover { background: var(--vscode-button-hoverBackground); }
header { padding-top: 4px; border-bottom: 1px solid var(--rule); background: var(--vscode-editorWidget-background); font-variant-numeric: tabular-nums; }
#saving { display: block; font-size: 1.1em; font-weight: 600; }
[aria-busy='true'] { opacity: 0.6; }
#review { margin: -8px 0 6px; }
/* It keeps its line, so that ticking a step does not move the next one. */
#review:has(#caution:empty) { visibility: hidden; }
#warnings:empty { display: none; }
#warnings { max-height: 12em; margin: 0; padding-left: 18px; overflow-y: auto; }
#stale { padding: 6px 10px; border: 1px solid var(--vscode-inputValidation-warningBorder); background: var(--vscode-inputValidation-warningBackground); }
.steps { margin: 8px 0; padding: 0; list-style: none; }
.steps > li { padding: 8px 0 8px 26px; border-top: 1px solid var(--rule); }
label { display: flex; align-items: baseline; gap: 10px; margin-left: -26px; cursor: pointer; }
input { flex: none; align-self: start; width: 16px; height: 16px; margin: 2px 0 0; accent-color: var(--vscode-button-background); }
input:focus-visible { outline: 1px solid var(--vscode-focusBorder); outline-offset: 2px; }
.title { flex: 1; font-weight: 600; }
.saves { white-space: nowrap; font-variant-numeric: tabular-nums; }
.mark { padding: 0 7px; border: 1px solid; border-radius: 9px; font-size: 0.9em; white-space: nowrap; }
.safe { color: var(--good); }
.offer { padding: 10px 12px; border: 1px solid var(--rule); border-radius: 3px; }
#audit { display: contents; }
#audit summary { color: var(--faint); overflow: hidden; white-space: nowrap; text-overflow: ellipsis; }
#audit summary b { color: var(--text); font-weight: 600; }
[open] > summary .excerpt { display: none; }
.loss { display: flex; align-items: center; gap: 12px; margin-left: 4px; padding: 3px 0 3px 12px; border-left: 2px solid var(--rule); }
.loss > div { flex: 1; }
.loss p { margin: 0; }
.pair { display: grid; grid-template-columns: 1fr 1fr; gap: 4px; margin-bottom: 8px; }
.pair > * { padding: 3px 8px; text-decoration: none; }
details { margin: 2px 0 0; }
summary { color: var(--link); }
figure { margin: 8px 0; border: 1px solid var(--rule); border-radius: 3px; }
figcaption, .hunk > .note { padding: 2px 8px; }
figcaption { background: var(--vscode-editorWidget-background); font-weight: 600; }
.hunk details { margin: 0; }
.hunk summary { padding: 2px 8px; }
.hunk { border-top: 1px solid var(--rule); font: 12px/1.5 var(--vscode-editor-font-family, monospace); }
.line { display: block; padding: 0 8px 0 calc(8px + 2ch); text-indent: -2ch; white-space: pre-wrap; text-decoration: none; }
ins { background: var(--vscode-diffEditor-insertedLineBackground, var(--vscode-diffEditor-insertedTextBackground)); }
del { background: var(--vscode-diffEditor-removedLineBackground, var(--vscode-diffEditor-removedTextBackground)); }
`;
