// Carries requests from the displayed messages to the app. Manifest V2, because V3 would stop this page when idle and
// so end the app's process, with its warm model.
"use strict";

const LARGEST_MESSAGE = 100_000_000;
const SHEET = { file: "highlight.css" };
const SCRIPTS = [{ file: "highlight.js" }, { file: "style.js" }, { file: "panel.js" }];
const UNREACHABLE = "To-do Desktop did not answer. Run “todo-desktop thunderbird install”, then open the message again.";

let port = null;
let requests = 0;
const waiting = new Map();

function ask(request) {
  if (!port) {
    port = messenger.runtime.connectNative("todo_desktop");
    port.onMessage.addListener(answer => {
      waiting.get(answer.id)?.(answer);
      waiting.delete(answer.id);
    });
    port.onDisconnect.addListener(() => {
      port = null;
      waiting.forEach(resolve => resolve({ error: UNREACHABLE }));
      waiting.clear();
    });
  }
  return new Promise(resolve => {
    waiting.set(++requests, resolve);
    port.postMessage({ ...request, id: requests });
  });
}

// Thunderbird's number for a message lasts only until it restarts, so it is never kept. The app knows a message by its
// Message-ID, date and text.
async function open(tab) {
  const header = await messenger.messageDisplay.getDisplayedMessage(tab.id);
  const folder = header?.folder?.specialUse ?? [];
  if (!header || header.junk || ["junk", "drafts", "templates", "outbox"].some(use => folder.includes(use))) {
    return { result: { message: null, todos: [] } };
  }
  if (header.size > LARGEST_MESSAGE) {
    return { error: "This message is past the limit of 100 MB, so it was not read for to-dos." };
  }
  const [raw, identities] = await Promise.all([
    messenger.messages.getRaw(header.id, { data_format: "BinaryString" }),
    messenger.identities.list(),
  ]);
  const me = identities.map(identity => identity.email).filter(address => /^[^@\s]+@[^@\s]+$/.test(address));
  return ask({ op: "open", raw: btoa(raw), me });
}

// A tab that shows no message has nobody listening.
const tell = (tab, news) => messenger.tabs.sendMessage(tab.id, news).catch(() => {});
const showsMail = tab => ["mail", "messageDisplay"].includes(tab?.type);

messenger.runtime.onMessage.addListener((request, { tab }) => (request.op === "open" ? open(tab) : ask(request)));

messenger.messageDisplayScripts.register({ css: [SHEET], js: SCRIPTS }).then(async () => {
  // Those that are on display already. Where the scripts have just run, they fail at their first declaration.
  for (const tab of (await messenger.tabs.query({})).filter(showsMail)) {
    messenger.messageDisplay.getDisplayedMessage(tab.id).then(async header => {
      if (!header) return;
      await messenger.tabs.insertCSS(tab.id, SHEET);
      for (const script of SCRIPTS) await messenger.tabs.executeScript(tab.id, script).catch(() => {});
    });
  }
});

messenger.menus.create({ id: "add", title: "Make a To-do of This", contexts: ["selection"] });
messenger.menus.onShown.addListener(async (_, tab) => {
  await messenger.menus.update("add", { visible: showsMail(tab) });
  messenger.menus.refresh();
});
messenger.menus.onClicked.addListener((_, tab) => tell(tab, "add"));

// The list may have been changed in the app's own window meanwhile.
messenger.windows.onFocusChanged.addListener(async windowId => {
  if (windowId !== messenger.windows.WINDOW_ID_NONE) {
    (await messenger.tabs.query({ windowId, active: true })).filter(showsMail).forEach(tab => tell(tab, "refresh"));
  }
});
messenger.tabs.onActivated.addListener(({ tabId }) => tell({ id: tabId }, "refresh"));
