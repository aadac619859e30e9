export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #f6f7f9; --card: #fff; --text: #1c2128; --quiet: #57606a; --rule: #d0d7de; --accent: #0b5cd5; --on-accent: #fff;
  --danger: #b3261e; --removed: #ffeceb; --removed-word: #ffb9b4; --added: #e4f9e9; --added-word: #9fe6b1;
  scroll-padding-top: 9rem;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #111419; --card: #1a1f27; --text: #e6eaf0; --quiet: #9da7b3; --rule: #39414d; --accent: #7db1ff; --on-accent: #111419;
    --danger: #ff938a; --removed: #3a1f22; --removed-word: #802e31; --added: #17301f; --added-word: #1f6335;
  }
}
* { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--text); font: 15px/1.45 system-ui, sans-serif; overflow-wrap: anywhere; }
main { max-width: 72rem; margin: 0 auto; padding: 1rem; }
h1 { margin: 0; font-size: 1.4rem; }
p { margin: .25rem 0; color: var(--quiet); }
.warning { color: var(--danger); font-weight: 600; }
#ending { outline: none; }
:focus-visible { outline: 3px solid var(--accent); outline-offset: 2px; }
.kinds { display: flex; flex-wrap: wrap; gap: .4rem; margin: .6rem 0; padding: 0; list-style: none; }
.kinds li, .badge { padding: .05rem .6rem; border: 1px solid var(--rule); border-radius: 1rem; background: var(--card); }
.badge { font-size: .8rem; white-space: nowrap; }
.badge.fails { border-color: var(--danger); color: var(--danger); }
section { display: flex; gap: .7rem; margin: .6rem 0; padding: .7rem; border: 1px solid var(--rule); border-radius: 6px; background: var(--card); }
section.dangerous { box-shadow: inset 4px 0 var(--danger); }
section:has(:checked) { border-color: var(--accent); }
section > input { flex: none; width: 1.3rem; height: 1.3rem; margin: 0 0 0 .2rem; accent-color: var(--accent); }
section > details { flex: 1; min-width: 0; }
summary { cursor: pointer; white-space: pre-wrap; }
section > details > summary { font-weight: 600; }
table { width: 100%; margin-top: .5rem; border-collapse: collapse; table-layout: fixed; }
th { padding: 0 .5rem; color: var(--quiet); font-size: .8rem; font-weight: 400; text-align: left; }
td, pre, .places ul { font: 13px/1.5 ui-monospace, monospace; white-space: pre-wrap; }
td { padding: 0 .5rem 0 1.5rem; vertical-align: top; }
td + td { border-left: 1px solid var(--rule); }
td::before { float: left; margin-left: -1rem; }
.context { color: var(--quiet); }
.removed { background: var(--removed); }
.removed::before { content: "-"; }
.added { background: var(--added); }
.added::before { content: "+"; }
del, ins { border-radius: 2px; font-weight: 700; text-decoration: none; }
del { background: var(--removed-word); }
ins { background: var(--added-word); }
pre { margin: .5rem 0 0; padding-left: .6rem; border-left: 3px solid var(--rule); }
pre.fails { border-color: var(--danger); }
.places { margin-top: .5rem; color: var(--quiet); }
.buttons { position: sticky; top: 0; display: flex; flex-wrap: wrap; align-items: center; gap: .5rem; padding: .5rem 0; background: var(--page); }
output { flex: auto; color: var(--quiet); }
button { padding: .45rem .9rem; border: 1px solid var(--rule); border-radius: 6px; background: var(--card); color: inherit; font: inherit; cursor: pointer; }
button.main { border-color: var(--accent); background: var(--accent); color: var(--on-accent); }
@media (max-width: 40rem) {
  thead, .none, .context + .context { display: none; }
  table, tbody, tr, td:not(.none, .context + .context) { display: block; }
  td + td { border-left: 0; }
}
`
