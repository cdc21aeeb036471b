// The panel's look. It is a script because a registered style sheet does not reach into a shadow tree.
"use strict";

const STYLE = `
section {
  color-scheme: light dark;
  --muted: light-dark(#5d6470, #a3aab6);
  --line: light-dark(#d5d8df, #444852);
  --red: light-dark(#bf2a22, #ff8f85);
  direction: ltr;
  user-select: none;
  margin-bottom: 12px;
  padding: 2px 12px;
  border: 1px solid var(--line);
  border-radius: 10px;
  background: light-dark(#f5f6f8, #25282e);
  color: light-dark(#1b1e24, #e9ebef);
  font: 13px/1.35 system-ui, sans-serif;
}
section:empty { display: none; }
@media print { section { display: none; } }
section > * { display: flex; flex-wrap: wrap; align-items: center; gap: 6px; margin: 0; padding: 8px 0; }
section > * + * { border-top: 1px solid var(--line); }
.words { flex: 1 1 220px; min-width: 0; }
.title { font-size: 14px; font-weight: 600; overflow-wrap: anywhere; cursor: pointer; }
.facts, .done .title, .dismissed .title { color: var(--muted); }
.done .title, .dismissed .title { font-weight: 400; text-decoration: line-through; }
.overdue, [role="alert"] { color: var(--red); }
.accepted .state, .done .state { color: light-dark(#187340, #62cf8e); font-weight: 600; }
button, input, select {
  box-sizing: border-box;
  height: 28px;
  padding: 0 10px;
  border: 1px solid var(--line);
  border-radius: 7px;
  background: light-dark(#ffffff, #1e2025);
  color: inherit;
  font: inherit;
}
input { flex: 1 1 140px; min-width: 0; }
input:first-child { flex-basis: 100%; }
button:hover { border-color: var(--muted); }
button.primary { border-color: #2563d9; background: #2563d9; color: #ffffff; }
:focus-visible { outline: 2px solid light-dark(#1f5bd0, #84b0ff); outline-offset: 1px; }
`;
