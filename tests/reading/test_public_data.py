"""Other projects' fixtures, found through TODO_DESKTOP_DATA."""

import gzip
import json
import os
import re
from datetime import datetime
from pathlib import Path

import pytest

from lhs_runtime.text.dates import resolve
from tests.reading.messages import read, read_html
from todo_desktop.mail.files import read_paths
from todo_desktop.mail.reading import read_mail
from todo_desktop.mail.types import Mail

DATA = Path(os.environ.get("TODO_DESKTOP_DATA", "missing"))
PUBLIC = DATA / "public"
pytestmark = pytest.mark.skipif(not PUBLIC.is_dir(), reason="TODO_DESKTOP_DATA is not set")


def words(text):
    return re.findall(r"\w+", text)


def reply_fixtures():
    """Pairs of the new text that was read and the right one."""
    for path in (PUBLIC / "replies/talon/standard_replies").glob("*.eml"):
        yield read_mail(path.read_bytes()).message.text, "Hello"
    for path in (PUBLIC / "replies/talon/html_replies").iterdir():
        yield read_html(path.read_bytes()).text, "Hi. I am fine. Thanks, Alex"
    trimmer = PUBLIC / "replies/discourse-email_reply_trimmer"
    for path in (trimmer / "emails").iterdir():
        kept = (trimmer / "trimmed" / path.name).read_text("utf-8")  # It keeps the quotes of an inline reply.
        yield read(path.read_bytes()).text, re.sub(r"(?m)^>.*|.*wrote:$", "", kept)
    forwards = PUBLIC / "replies/crisp-email-forward-parser"
    note = json.loads((forwards / "expected.json").read_text("utf-8"))["message"]
    for path in forwards.glob("*body*"):
        if not path.stem.endswith("variant_4"):  # Those are replies, for which it gives no answer.
            yield read(path.read_bytes()).text, note if note[:20] in path.read_text("utf-8") else ""


def test_nine_in_ten_replies_give_exactly_their_new_text():
    right = [words(found) == words(expected) for found, expected in reply_fixtures()]
    assert len(right) > 250
    assert sum(right) >= 0.9 * len(right)


def test_mail_is_read_ungarbled_or_refused():
    results = [mail for _, mail in read_paths([PUBLIC / "mime", PUBLIC / "mailboxes"])]
    messages = [mail.message for mail in results if isinstance(mail, Mail)]
    assert len(messages) > 0.98 * len(results) > 350
    for message in messages:
        assert not re.search(
            r"\ufffd|Ã[©¤¶¼]|â€|=\?\S+\?[BQbq]\?", message.subject + message.sender.name + message.text
        )


def test_templates_leave_no_markup():
    texts = [read_html(path.read_bytes()).text for path in (PUBLIC / "html").rglob("*.html")]
    assert texts
    assert all(text and not re.search(r"</?[a-z]+[ >]|&\w+;|\dpx|font-family", text) for text in texts)


def test_the_deadlines_of_the_training_files():
    right = []
    for path in (DATA / "corpus").glob("*-train.jsonl.gz"):
        for record in map(json.loads, gzip.decompress(path.read_bytes()).splitlines()):
            body, written = record["body"], datetime.fromisoformat(record["date"])
            for due in filter(None, (item["due"] for item in record["todos"] + record["updates"])):
                found = resolve(body[slice(*due["span"])], written, context=body)
                right.append(str(found)[:10] == str(due["date"])[:10])
    assert sum(right) >= 0.95 * len(right) > 0
