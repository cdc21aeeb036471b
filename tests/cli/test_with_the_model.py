"""The command as a process of its own, with the shipped weights."""

import json
import subprocess
import sys

from todo_desktop.core import App

DANA, ALEX = "Dana Reyes <dana@example.org>", "Alex Morgan <alex@example.com>"
ASK = "Could you send me the budget by Friday?"
THREAD = [
    (DANA, ALEX, f"Hi Alex,\n\n{ASK}\n\nThanks,\nDana"),
    (ALEX, DANA, "Sure, I will send you the budget."),
    (ALEX, DANA, "Hi Dana,\n\nAs promised, here is the budget.\n\nAlex"),
]


def run(*argv):
    done = subprocess.run([sys.executable, "-m", "todo_desktop", *argv, "--json"], stdout=subprocess.PIPE, check=True)
    return [json.loads(line) for line in done.stdout.splitlines()]


def write_thread(folder):
    paths = []
    for n, (sender, to, text) in enumerate(THREAD):
        head = f"From: {sender}\nTo: {to}\nDate: Mon, 4 May 2026 1{n}:00:00 +0000\nMessage-ID: <{n}@example.org>\n"
        if n:
            quote = "\n".join(f"> {line}" for line in THREAD[0][2].splitlines())
            head += "In-Reply-To: <0@example.org>\n"
            text += f"\n\nOn Mon, 4 May 2026 at 10:00, {DANA} wrote:\n{quote}"
        paths.append(folder / f"{n}.eml")
        paths[-1].write_text(f"{head}Subject: {'Re: ' if n else ''}Budget\n\n{text}\n")
    return paths


def test_extract(tmp_path):
    ask, promise, delivery = run("extract", *write_thread(tmp_path), "--me", ALEX)
    (todo,) = ask["todos"]
    assert (todo["kind"], todo["due"], todo["sources"][0]["text"]) == ("request", "2026-05-08", ASK)
    assert "budget" in todo["title"].lower()
    assert [todo["kind"] for todo in promise["todos"]] == ["commitment"]
    assert [update["change"] for update in delivery["updates"]] == ["done"]


def test_a_thread_that_arrives_newest_first_is_one_item_that_looks_done(tmp_path):
    ask, *replies = write_thread(tmp_path)
    run("import", *reversed(replies), "--me", ALEX)
    run("import", ask, "--me", ALEX)
    (todo,) = run("list")
    assert (todo["kind"], todo["state"], todo["due"]) == ("request", "suggested", "2026-05-08")
    assert len({source["message"] for source in todo["sources"]}) == 2
    assert todo["update"]["change"] == "done"
    assert "here is the budget" in todo["update"]["sources"][0]["text"]
    with App() as app:
        actions = app.mailbox.get(todo["sources"][0]["message"]).actions
    assert any("budget" in action.object for action in actions)
