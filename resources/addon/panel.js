// The to-dos above a displayed message. Text goes in only as text nodes, and a closed shadow tree keeps the mail's
// styles out.
"use strict";

const KINDS = { commitment: "I promised", request: "Asked of me", waiting: "Waiting on others" };
const STATES = { suggested: "Suggested", accepted: "On your list", done: "Done", dismissed: "Dismissed" };
const NEWS = { done: "Looks done", cancelled: "Looks cancelled", moved: "Moved" };
const ACTIONS = {
  suggested: { accept: "Accept", edit: "Edit", dismiss: "Dismiss" },
  accepted: { done: "Done", edit: "Edit", dismiss: "Dismiss" },
  done: { accept: "Reopen" },
  dismissed: { accept: "Reopen" },
};
const SKIPPING_MS = 200; // A message that is only passed on the way to another is not read.

const panel = element("section", { ariaLabel: "To-dos in this message" });
const problem = element("p", { role: "alert" });
let shown = { message: null, todos: [] };
let editing = false;

function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

function button(text, pressed, className = "") {
  const made = element("button", { type: "button", className }, text);
  made.addEventListener("click", pressed);
  return made;
}

function complain(text) {
  problem.textContent = text;
  panel.append(problem);
}

// A refusal leaves the panel as it is, so that nothing typed is lost.
async function send(request) {
  const answer = await messenger.runtime
    .sendMessage({ ...request, message: shown.message })
    .catch(() => ({ error: "Thunderbird could not hand this message over to be read for to-dos." }));
  if (answer.error) return complain(answer.error);
  if (request.op === "refresh" && (editing || JSON.stringify(answer.result) === JSON.stringify(shown))) return;
  shown = answer.result;
  highlight(shown.todos);
  render(request.todo);
}

function render(focused) {
  editing = false;
  panel.replaceChildren(...shown.todos.map(row), ...(shown.note ? [element("p", { role: "status" }, shown.note)] : []));
  // On the row and not on its first button, where a second Enter would turn "Accept" into "Done".
  panel.children[shown.todos.findIndex(todo => todo.id === focused)]?.focus({ focusVisible: false });
}

function deadline(due) {
  const [day, time] = due.split(" ");
  const when = new Date(`${day}T${time ?? "00:00"}`);
  const year = when.getFullYear() === new Date().getFullYear() ? {} : { year: "numeric" };
  const hour = time ? { hour: "numeric", minute: "2-digit" } : {};
  return when.toLocaleString(undefined, { weekday: "short", day: "numeric", month: "short", ...year, ...hour });
}

function row(todo) {
  const facts = [
    element("span", { className: "state" }, todo.maybe ? "Maybe" : STATES[todo.state]),
    KINDS[todo.kind],
    todo.due && element("span", { className: todo.overdue ? "overdue" : "" }, `Due ${deadline(todo.due)}`),
    NEWS[todo.news],
  ].filter(Boolean);
  const title = element("div", { className: "title", dir: "auto" }, todo.title);
  title.addEventListener("click", () => reveal(todo));
  const line = element("div", { className: "facts" }, ...facts.flatMap(fact => [" · ", fact]).slice(1));
  const made = element("div", { className: todo.state, role: "group", ariaLabel: todo.title, tabIndex: -1 });
  const act = op => event => {
    if (op === "edit") edit(todo, made);
    else if (event.detail < 2) send({ op, todo: todo.id }); // A double click would land on the next state's button.
  };
  const buttons = Object.entries(ACTIONS[todo.state]).map(([op, text]) =>
    button(text, act(op), op === "accept" && todo.state === "suggested" && !todo.maybe ? "primary" : ""),
  );
  made.append(element("div", { className: "words" }, title, line), ...buttons);
  return made;
}

function edit(todo, old) {
  const title = element("input", { value: todo.title, ariaLabel: "Title" });
  const due = element("input", { value: todo.due, ariaLabel: "Deadline", placeholder: "Deadline, such as “next fri”" });
  const options = Object.entries(KINDS).map(([value, text]) => element("option", { value }, text));
  const kind = Object.assign(element("select", { ariaLabel: "Kind" }, ...options), { value: todo.kind });
  const store = () => {
    // A field that was left alone goes on following the mail.
    const typed = Object.entries({ title: title.value, due: due.value, kind: kind.value });
    send({ op: "edit", todo: todo.id, ...Object.fromEntries(typed.filter(([name, value]) => value !== todo[name])) });
  };
  const save = button("Save", store, "primary");
  const cancel = button("Cancel", () => render(todo.id));
  const editor = element("div", { role: "group", ariaLabel: "Edit the to-do" }, title, due, kind, cancel, save);
  editor.addEventListener("keydown", event => {
    if (event.isComposing || event.ctrlKey || event.metaKey) return;
    const field = event.target.localName;
    const pressed = { Escape: cancel, Enter: field === "input" && save }[event.key];
    const stray = { button: /^(\S|Delete|Backspace)$/, select: /^(Delete|Backspace)$/ }[field]?.test(event.key);
    if (pressed || stray) event.preventDefault(); // Or Thunderbird would close, archive or delete the message.
    if (pressed) pressed.click();
  });
  old.replaceWith(editor);
  editing = true;
  title.focus();
}

const host = element("div", { id: "todo-desktop" });
host.style.cssText = "all: initial !important; display: block !important";
host.attachShadow({ mode: "closed" }).append(element("style", {}, STYLE), panel);
if (document.body.firstChild?.id === host.id) document.body.firstChild.remove(); // From before an update.
document.body.prepend(host);

const opened = new Promise(resolve => setTimeout(resolve, SKIPPING_MS)).then(() => send({ op: "open" }));

messenger.runtime.onMessage.addListener(news => {
  const selected = String(getSelection());
  opened.then(() => {
    // No editor opens: after its menu Thunderbird gives the keys to the message list, where A archives.
    if (news === "add" && shown.message) send({ op: "add", selected }).then(() => host.scrollIntoView());
    else if (news === "add" && !problem.isConnected) complain("Junk and drafts are not read for to-dos.");
    else if (shown.message) send({ op: "refresh" });
  });
});
