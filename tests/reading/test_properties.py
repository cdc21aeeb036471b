"""Seeded runs over the pieces that the HTML, quote and date code react to."""

import random
import re
import time
from collections import Counter
from contextlib import suppress
from datetime import UTC, date, datetime
from pathlib import Path

import pytest

from lhs_runtime.text.dates import resolve
from lhs_runtime.text.sentences import split_sentences
from tests.reading.messages import eml, multipart, part, read, read_html
from tests.reading.test_dates import DAYS
from tests.reading.test_quotes import ATTRIBUTIONS, FORWARDED, HEADER_BLOCKS
from todo_desktop.mail.reading import read_mail
from todo_desktop.mail.types import UnreadableMail

PLAIN = [
    *ATTRIBUTIONS, *HEADER_BLOCKS, FORWARDED, "\n", "\n", "\n\n", "\n> ", "\n>", "\n    ", "\n-- \n", "____", " ", "<",
    "Please send it. ", "Actions:\n", "Thanks,\nDana\n", "020 7946 0123", "Sent from my iPhone", "😀", "To: a@b\n",
    "This email is confidential. If you received it in error, please delete it. ",
]  # fmt: skip
HTML = [
    "<div>", "</div>", "<p>", "</p>", "<b>", "</b>", "<br>", "<table>", "<td>", "<ol>", "<li>", "<pre>", "<hr>", "<a ",
    "<blockquote type=cite>", "</blockquote>", "<span style='font-size:0'>", "<p hidden style class>", "</span>",
    "<!--", "-->", "<style>.a{", "}</style>", "<svg>", "<frameset>", "&nbsp;", "&#x1b;", "&#xd800;", '"', ">",
    "word ", "\n",
]  # fmt: skip


def jumble(seed, pieces, joiner=""):
    chance = random.Random(seed)
    return joiner.join(chance.choices(pieces, k=chance.choice([2, 4, 8, 30])))


def assert_clean(text):
    assert text == text.strip()
    assert not re.search("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", text)
    assert all(0 <= span.start < span.end <= len(text) for span in split_sentences(text))


def test_every_character_of_a_plain_body_ends_up_in_the_text_or_in_what_was_cut():
    for seed in range(1500):
        body = jumble(seed, PLAIN)
        mail = read_mail(eml(body, Subject="Notes" if seed % 2 else "Re: Notes"))
        assert_clean(mail.message.text)
        assert Counter(re.findall(r"[^\W_]", mail.message.text + mail.quoted)) == Counter(re.findall(r"[^\W_]", body))
        assert_clean(read(body, To="dana@example.org").text)


def test_any_html_gives_clean_text():
    for seed in range(1500):
        assert_clean(read_html(jumble(seed, HTML)).text)


def test_any_words_give_a_day_a_moment_or_nothing():
    words = [word for phrases in DAYS.values() for phrase in phrases for word in phrase.split()]
    words += ["0", "999", "9999-12-31", "24:00", "13pm", "at", "5", "UTC", "²", "٣", "then", "years", "after"]
    for seed in range(5000):
        phrase = jumble(seed, words, " ")
        due = resolve(phrase, datetime(2026, 5, 6, tzinfo=UTC), context=f"On Monday. {phrase}")
        assert due is None or type(due) is date or due.tzinfo is UTC


def test_a_damaged_message_is_read_or_refused():
    event = "BEGIN:VCALENDAR\nMETHOD:REPLY\nBEGIN:VEVENT\nDTSTART;TZID=X:20260506T100000\nEND:VEVENT\nEND:VCALENDAR"
    samples = [path.read_bytes() for path in sorted((Path(__file__).parent / "cases").glob("*.eml"))]
    samples += [multipart("mixed", part("text/calendar", event), part("message/rfc822", eml().decode()))] * 4
    for seed in range(2000):
        chance = random.Random(seed)
        raw = bytearray(chance.choice(samples))
        for _ in range(chance.randint(1, 8)):
            at = chance.randrange(len(raw))
            raw[at : at + chance.randint(0, 9)] = bytes(chance.choices(b'\n\r\0\xff\xc3 :;=?*"<>@-9', k=2))
        with suppress(UnreadableMail):
            assert_clean(read_mail(bytes(raw)).message.text)


def processor_time(action, arguments):
    start = time.process_time()
    for argument in arguments:
        action(argument)
    return time.process_time() - start


def resolve_in(context):
    resolve("3/4", datetime(2026, 5, 6, tzinfo=UTC), context=context)


@pytest.mark.parametrize(
    ("action", "unit"),
    [
        *((read, unit) for unit in (" " * 20, "-_ " * 7, "> a\nb\n", "On 1 May 2026 <\n", "To: a\ncc: b\n", "a@" * 10)),
        (read, "This is confidential. "),
        (read, "Sent from my phone A-A-A-A-A-x y\n"),
        *(
            (read_html, unit)
            for unit in ("<p><b id=1>x", "<a " * 10 + "></a>", "<!--" * 5, "<li>x", "<style>{{</style>")
        ),
        (resolve_in, "1/1/" * 10),
    ],
)
def test_work_grows_in_proportion_to_length(action, unit):
    """Quadratic work on one long input would be 32 times that on its 32 pieces. The machine's speed cancels out."""
    pieces, whole = processor_time(action, [unit * 80] * 32), processor_time(action, [unit * 80 * 32])
    assert whole < 6 * pieces + 0.1  # The allowance is for a coarse clock.
