"""Debian's Thunderbird, headless, worked with the mouse and keys through Marionette."""

import base64
import json
import socket
import subprocess
import time
from contextlib import contextmanager, suppress

from marionette_driver.addons import Addons
from marionette_driver.marionette import Marionette

from tests.servers.dovecot import wait_until
from tests.thunderbird.mails import ME

PORT = 2828
PATIENCE = 300
PREFERENCES = {
    "mail.accountmanager.accounts": "account1",
    "mail.account.account1.server": "server1",
    "mail.account.account1.identities": "id1",
    "mail.server.server1.type": "pop3",
    "mail.server.server1.hostname": "127.0.0.1",
    "mail.server.server1.userName": "alex",
    "mail.server.server1.name": ME,
    "mail.server.server1.login_at_startup": False,
    "mail.server.server1.check_new_mail": False,
    "mail.identity.id1.useremail": ME,
    "mail.identity.id1.valid": True,
    "mail.rights.override": True,
    "mail.spotlight.firstRunDone": True,
    "mail.inappnotifications.enabled": False,
    "mailnews.start_page.enabled": False,
    "mailnews.start_page_override.mstone": "ignore",
    "mailnews.database.global.indexer.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "offline.autoDetect": False,
}
NAMES = """
const tabs = window.document.getElementById("tabmail");
const root = MailServices.accounts.getIncomingServer("server1").rootFolder;
const inbox = root.getFolderWithFlags(Ci.nsMsgFolderFlags.Inbox);
"""
# The message is in another process, and the panel in a closed shadow tree.
IN_MESSAGE = """
const [code, done] = arguments;
const manager = tabs.currentAboutMessage?.getMessagePaneBrowser?.()?.messageManager;
if (!manager) return done([]);
manager.addMessageListener("answer", function heard({ data }) {
  manager.removeMessageListener("answer", heard);
  done(data);
});
manager.loadFrameScript("data:," + encodeURIComponent(`{
  const page = content.document, panel = page.getElementById("todo-desktop")?.openOrClosedShadowRoot;
  const all = (root, selector) => [...(root?.querySelectorAll(selector) ?? [])];
  let value;
  try { value = ${code}; } catch (error) { value = String(error); }
  sendAsyncMessage("answer", value);
}`), false);
"""


@contextmanager
def thunderbird(profile):
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "Thunderbird must have no way out"
    profile.mkdir()
    (profile / "user.js").write_text("".join(f"user_pref({json.dumps(p)[1:-1]});\n" for p in PREFERENCES.items()))
    options = ["--headless", "--marionette", "--remote-allow-system-access", "--no-remote", "--profile", profile]
    with subprocess.Popen(["thunderbird", *options]) as process:
        try:
            client = Marionette(port=PORT, socket_timeout=PATIENCE)
            client.raise_for_port(timeout=PATIENCE)
            client.start_session()
            client.timeout.script = PATIENCE
            client.set_context("chrome")
            client.set_window_rect(width=1280, height=720)
            yield Thunderbird(client)
            client.delete_session()
        finally:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(20)
            process.kill()


class Thunderbird:
    def __init__(self, client):
        self.client = client

    def install(self, xpi):
        Addons(self.client).install(str(xpi))

    def run(self, code, *arguments):
        return self.client.execute_script(NAMES + code, arguments, sandbox=None)

    def look(self, expression):
        return self.client.execute_async_script(NAMES + IN_MESSAGE, [expression], sandbox=None)

    def wait(self, condition):
        return wait_until(lambda: condition() or time.sleep(0.2), PATIENCE)

    def show(self, raw):
        """Puts a message in the inbox, and selects it."""
        self.run(
            """const header = inbox.QueryInterface(Ci.nsIMsgLocalMailFolder).addMessage(arguments[0]);
            tabs.currentAbout3Pane.displayFolder(inbox);
            tabs.currentAbout3Pane.selectMessage(header);""",
            raw.decode("latin-1"),
        )

    def inbox(self):
        return self.run("return [...inbox.messages].map(header => header.subject)")

    def rows(self):
        return self.look('all(panel, "section > *").map(row => row.innerText.replace(/\\s+/g, " ").trim())')

    def highlighted(self, role, what="range.toString()"):
        ranges = f'content.wrappedJSObject.CSS.highlights.get("todo-desktop-{role}")'
        return self.look(f"Array.from({ranges}, range => {what})")

    def click(self, text):
        self._point(f'all(panel, "button").find(button => button.textContent === "{text}")').click().perform()

    def choose_from_menu(self, selector, label):
        """Selects the text of an element of the message, and picks from its context menu."""
        self.look(f'content.getSelection().selectAllChildren(page.querySelector("{selector}"))')
        self._point(f'page.querySelector("{selector}")').click(button=2).perform()
        menu = 'const menu = tabs.currentAbout3Pane.document.getElementById("mailContext");'
        pick = """const item = menu.state === "open" && [...menu.children].find(item => item.label === arguments[0]);
                  return item && (menu.activateItem(item), true);"""
        self.wait(lambda: self.run(menu + pick, label))

    def type(self, keys):
        self.client.actions.sequence("key", "keyboard").send_keys(keys).perform()

    def screenshot(self, path):
        path.write_bytes(base64.b64decode(self.client.screenshot(full=False)))

    def _point(self, element):
        x, y = self.look(
            f"(box => [content.mozInnerScreenX + box.x + 8, content.mozInnerScreenY + box.y + 8])"
            f"({element}.getClientRects()[0])"
        )
        left, top = self.run("return [window.mozInnerScreenX, window.mozInnerScreenY]")
        mouse = self.client.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        return mouse.pointer_move(round(x - left), round(y - top))
