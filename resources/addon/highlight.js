// Finds the app's sentences in the message as Thunderbird shows it. The two differ in spaces, markup and bullets, so
// only letters and digits are compared, and no offset crosses from Python's code points to JavaScript's UTF-16 units.
// The message's own nodes are not changed, so a reply that quotes a selection carries no highlight.
"use strict";

const ROLES = ["support", "update", "trigger", "deadline"]; // The last is painted on top.
const MOST_MATCHES = 200;

const letters = text => text.normalize("NFD").replace(/[^\p{L}\p{N}]/gu, "");

// The letters of the page, and the text nodes that they are in.
function readPage() {
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const pieces = [];
  let text = "";
  while (walker.nextNode()) {
    const node = walker.currentNode;
    if (node.parentElement.checkVisibility({ visibilityProperty: true })) {
      const start = text.length;
      text += letters(node.data);
      pieces.push({ node, start, end: text.length });
    }
  }
  return { text, pieces };
}

// Of several places with the same words, the one with the same words before it.
function find(page, needle, lead) {
  let best = -1;
  let bestFit = -1;
  let at = page.text.indexOf(needle);
  for (let tried = 0; at >= 0 && tried < MOST_MATCHES; tried++, at = page.text.indexOf(needle, at + 1)) {
    let fit = 0;
    while (fit < lead.length && page.text[at - fit - 1] === lead[lead.length - fit - 1]) fit++;
    if (fit > bestFit) [best, bestFit] = [at, fit];
  }
  return best;
}

// The node, start and end of the character that holds the page's letter number `at`.
function characterAt(page, at) {
  const { node, start } = page.pieces.find(piece => piece.end > at);
  let [count, offset] = [start, 0];
  for (const character of node.data) {
    if ((count += letters(character).length) > at) return [node, offset, offset + character.length];
    offset += character.length;
  }
}

function locate(page, { text, lead }) {
  // Thunderbird draws the numbers of an HTML list, which the app writes out.
  const needle = [text, text.replace(/^\d+\. /, "")].map(letters).find(some => some && page.text.includes(some));
  if (!needle) return null;
  const start = find(page, needle, letters(lead));
  const [[first, from], [last, , to]] = [start, start + needle.length - 1].map(at => characterAt(page, at));
  const punctuation = text.match(/[^\p{L}\p{N}]{0,20}$/u)[0];
  const range = document.createRange();
  range.setStart(first, from);
  range.setEnd(last, to + (last.data.startsWith(punctuation, to) ? punctuation.length : 0));
  return range;
}

function highlight(todos) {
  const sources = todos.filter(todo => todo.state !== "dismissed").flatMap(todo => todo.sources);
  const page = sources.length ? readPage() : null;
  for (const role of ROLES) {
    const ranges = sources.filter(source => source.role === role).map(source => locate(page, source));
    CSS.highlights.set(`todo-desktop-${role}`, new Highlight(...ranges.filter(Boolean)));
  }
}

function reveal(todo) {
  const box = locate(readPage(), todo.sources[0])?.getBoundingClientRect();
  if (box && box.bottom > innerHeight) scrollBy(0, box.top - innerHeight / 3);
}
