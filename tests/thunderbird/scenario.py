"""One sitting at the real Thunderbird, with the installed add-on and the shipped model.

Run by test_add_on.py, inside a network namespace and with a HOME of its own, where it leaves its screenshots.
"""

import json
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path

from marionette_driver.keys import Keys

from tests.thunderbird.driver import thunderbird
from tests.thunderbird.mails import ME, letter

PLAIN = """Hi Alex,

Congratulations on the launch 🎉 We had it up by Friday noon.

Could you send me the
budget by Friday?

Thanks,
Dana
"""
HTML = """<style>section, button { display: none }</style>
<div style="display: none">Please book the meeting room for Tuesday.</div>
<p>Hi Alex,</p><ol><li>Please book the <b>meeting</b>&nbsp;room for <a href="#x">Tuesday</a>.</li></ol>
<p id="aside">The &lt;img src=x&gt; plants looked thirsty.</p>
"""


def command(*words):
    return subprocess.run([sys.executable, "-m", "todo_desktop", *words], check=True, stdout=subprocess.PIPE).stdout


def listed(subject):
    todos = map(json.loads, command("list", "--all", "--json").splitlines())
    return [todo for todo in todos if todo["subject"] == subject]


def shows(mail, words):
    mail.wait(lambda: any(words in row for row in mail.rows()))


def accept(mail, folder):
    raw = letter("Budget", PLAIN, date=datetime.now(UTC))
    mail.show(raw)
    shows(mail, "Asked of me")
    assert mail.highlighted("trigger") == ["Could you send me the\nbudget by Friday?"]
    (after_deadline,) = mail.highlighted("deadline", "range.endContainer.data.slice(range.endOffset)")
    assert after_deadline.startswith("?")
    mail.screenshot(folder / "suggested.png")
    mail.click("Accept")
    shows(mail, "On your list")
    (file := folder / "budget.eml").write_bytes(raw)
    command("import", str(file), "--me", ME)
    (todo,) = listed("Budget")
    assert todo["state"] == "accepted" and "budget" in todo["title"]


def edit(mail):
    """Outside the panel, A archives the message, J marks it as junk and Delete deletes it."""
    mail.click("Edit")
    shows(mail, "Save")
    mail.type(f"{Keys.END} a j{Keys.DELETE}{Keys.TAB}{Keys.DELETE}{Keys.DELETE}whenever{Keys.ENTER}")
    shows(mail, "Cannot tell which day")
    mail.type(f"{Keys.BACK_SPACE * 8}2031-05-08{Keys.TAB}a{Keys.DELETE}{Keys.TAB}a{Keys.TAB}{Keys.ENTER}")
    shows(mail, "2031")
    (todo,) = listed("Budget")
    assert (todo["title"][-4:], todo["due"]) == (" a j", "2031-05-08")
    assert mail.inbox() == ["Budget"]


def dismiss_and_add(mail, folder):
    mail.show(letter("Room", "", HTML))
    shows(mail, "room")
    assert mail.highlighted("trigger") == ["Please book the meeting\xa0room for Tuesday"]
    mail.choose_from_menu("#aside", "Make a To-do of This")
    shows(mail, "The <img src=x> plants looked thirsty On your list")
    mail.screenshot(folder / "added.png")
    mail.click("Dismiss")
    shows(mail, "Dismissed")
    assert mail.highlighted("trigger") == ["The <img src=x> plants looked thirsty."]
    assert [todo["state"] for todo in listed("Room")] == ["dismissed", "accepted"]


def main(folder):
    command("thunderbird", "install", "-o", str(folder / "add-on.xpi"))
    with thunderbird(folder / "profile") as mail:
        try:
            mail.install(folder / "add-on.xpi")
            accept(mail, folder)
            edit(mail)
            dismiss_and_add(mail, folder)
        finally:
            mail.screenshot(folder / "last.png")


if __name__ == "__main__":
    main(Path.home())
