export const PAGE_STYLE = `
:root { color-scheme: light dark; --paper: #fff; --ink: #1c2128; --faint: #59636e; --rule: #d8dee4; --accent: #1f6feb }
@media (prefers-color-scheme: dark) {
  :root { --paper: #12161c; --ink: #e2e8f0; --faint: #9aa5b1; --rule: #323a45; --accent: #6cb0ff }
}
body { margin: 0; background: var(--paper); color: var(--ink); font: 15px/1.5 system-ui, sans-serif }
header { position: sticky; top: 0; display: flex; flex-wrap: wrap; gap: 0 2em; align-items: baseline; padding: .6em 2em;
  background: var(--paper); border-bottom: 1px solid var(--rule); z-index: 1 }
main { max-width: 1240px; margin: auto; padding: 1em 2em 4em }
h1 { margin: 0; font-size: 1.15em; overflow-wrap: anywhere }
h2 { margin: 2em 0 .4em; padding-bottom: .2em; border-bottom: 2px solid var(--rule) }
h2 small { margin-left: .6em; font-size: .62em; font-weight: normal; color: var(--faint) }
h3 { margin: 1.6em 0 .4em; font-size: 1em }
nav { display: flex; flex-wrap: wrap; gap: 0 1.2em }
a { color: var(--accent); text-decoration: none }
a:hover { text-decoration: underline }
[id] { scroll-margin-top: 6em }
code { font: 13px ui-monospace, Menlo, Consolas, monospace; white-space: pre }
label, .note { color: var(--faint); font-size: .9em }
.warning { padding: .6em 1em; border-left: 4px solid #e5484d; background: #e5484d1a }
.tiles { display: flex; flex-wrap: wrap; gap: 1em; margin-top: 1em }
.tiles div { min-width: 7em; padding: .7em 1em; border: 1px solid var(--rule); border-radius: 8px; color: var(--faint) }
.tiles b { display: block; font-size: 1.6em; color: var(--ink) }
.wide { overflow-x: auto; margin: .8em 0 }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .15em .8em; text-align: left; white-space: nowrap }
th { color: var(--faint); font-size: .9em; border-bottom: 1px solid var(--rule) }
tbody tr:hover { background: #8882 }
.figure { text-align: right }
.wide:has(input:not(:checked)) .more { display: none }
.bar { display: inline-block; width: 220px; height: .8em; margin-right: .7em; background: #8882; border-radius: 2px }
.bar i { display: block; height: 100%; background: #3b82f6; border-radius: 2px }
.source td { padding-block: 0; font-size: 13px; line-height: 1.45 }
.heat { background: rgb(245 130 11 / calc(.08 + .55 * var(--heat))) }
.never code { color: var(--faint); text-decoration: underline wavy #e5484d }
tr:target { outline: 2px solid var(--accent); outline-offset: -2px }
@media print, (max-width: 700px) { header { position: static } header, main { padding-inline: 1em } }
`;
