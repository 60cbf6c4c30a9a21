/** The editor's theme where there is one; in a browser, the reader's light or dark preference. */
export const STYLE = `
:root {
  color-scheme: light dark;
  --back: var(--vscode-editor-background, light-dark(#ffffff, #1f1f1f));
  --text: var(--vscode-editor-foreground, light-dark(#242424, #d4d4d4));
  --faint: var(--vscode-descriptionForeground, light-dark(#5f5f5f, #a0a0a0));
  --link: var(--vscode-textLink-foreground, light-dark(#005fb8, #4daafc));
  --bad: var(--vscode-errorForeground, light-dark(#b3261e, #f48771));
  --warn: var(--vscode-list-warningForeground, light-dark(#855f00, #cca700));
  --good: var(--vscode-gitDecoration-addedResourceForeground, light-dark(#2b6e28, #89d185));
  --rule: color-mix(in srgb, var(--text) 18%, transparent);
}
:root:has(.vscode-light, .vscode-high-contrast-light) { color-scheme: light; }
:root:has(.vscode-dark) { color-scheme: dark; }
.colour-0 { --colour: #8a8a8a; }
.colour-1 { --colour: var(--vscode-charts-blue, #3794ff); }
.colour-2 { --colour: var(--vscode-charts-green, #4a9f46); }
.colour-3 { --colour: var(--vscode-charts-yellow, #c49a06); }
.colour-4 { --colour: var(--vscode-charts-purple, #a56ad0); }
.colour-5 { --colour: #d9772b; }
.colour-6 { --colour: var(--vscode-charts-red, #e5484d); }
body { margin: 0; padding: 0; background: var(--back); color: var(--text); font: 13px/1.5 var(--vscode-font-family, system-ui, sans-serif); }
main { max-width: 960px; margin: auto; padding: 16px 24px 48px; }
h1 { margin: 0; font-size: 1.6em; font-weight: 600; overflow-wrap: anywhere; }
h2 { margin: 28px 0 8px; font-size: 1.2em; font-weight: 600; }
.headline { margin: 4px 0; font-size: 1.15em; }
.note { color: var(--faint); }
small { display: block; font-weight: normal; }
.near { color: var(--warn); }
.over, .grew td:nth-last-child(-n + 2) { color: var(--bad); }
.shrank td:nth-last-child(-n + 2) { color: var(--good); }
svg { display: block; }
.chart { width: calc(100% - 64px); margin-left: 48px; }
.chart, .chart svg { overflow: visible; }
text { fill: var(--text); font-size: 12px; }
.track { fill: var(--rule); }
.segment, .series circle { fill: var(--colour); }
.limit { stroke: var(--bad); stroke-width: 2; stroke-dasharray: 5 3; }
.grid { stroke: var(--rule); }
.series polyline { fill: none; stroke: var(--colour); stroke-width: 2; vector-effect: non-scaling-stroke; }
.tile rect { fill: var(--colour); fill-opacity: 0.35; stroke: var(--vscode-contrastBorder, var(--back)); stroke-width: 1.5; }
.tile div { container-type: inline-size; padding: 3px 4px; font-size: 12px; line-height: 15px; }
.tile p { margin: 0; overflow: hidden; white-space: nowrap; text-overflow: ellipsis; }
.tile .tall { display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 3; white-space: normal; overflow-wrap: anywhere; }
@container (width < 40px) { .tile div :is(p, .tall) { display: none; } }
[data-item], tr:has([data-item]), summary { cursor: pointer; }
.tile[data-item]:hover rect { fill-opacity: 0.5; }
.tile:focus { outline: none; }
.tile:focus-visible rect { stroke: var(--text); stroke-width: 5; }
:is(button, summary):focus-visible { outline: 1px solid var(--vscode-focusBorder, var(--link)); outline-offset: 2px; }
button { padding: 0; border: 0; background: none; color: var(--link); font: inherit; text-align: left; }
details { margin-top: 8px; }
.legend { display: flex; flex-wrap: wrap; gap: 2px 18px; margin: 6px 0; padding: 0; list-style: none; }
.legend li::before { content: ''; display: inline-block; width: 10px; height: 10px; margin-right: 6px; background: var(--colour); }
.wide { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: 3px 8px; border-bottom: 1px solid var(--rule); text-align: right; font-weight: normal; }
td { white-space: nowrap; }
thead th { color: var(--faint); }
th:first-child { position: sticky; left: 0; background: var(--back); min-width: 14em; text-align: left; overflow-wrap: anywhere; }
@media (width < 600px) { main { padding-inline: 12px; } th, td { padding-inline: 5px; } th:first-child { min-width: 10em; } }
.depth-0 > *, .chosen > * { font-weight: 600; }
.depth-1 th { padding-left: 24px; }
.depth-2 th { padding-left: 40px; color: var(--faint); }
`;
