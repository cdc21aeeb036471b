import json
from datetime import UTC, datetime
from pathlib import Path

import pytest

from tests.reading.messages import eml, multipart, part, read
from todo_desktop.mail import limits
from todo_desktop.mail.reading import read_mail
from todo_desktop.mail.types import UnreadableMail

CASES = Path(__file__).parent / "cases"


@pytest.mark.parametrize(
    "case", [*map(json.loads, (CASES / "cases.jsonl").read_text("utf-8").splitlines())], ids=lambda case: case["file"]
)
def test_faults_reported_against_other_tools(case):
    mail = read_mail((CASES / case["file"]).read_bytes())
    text = "" if mail.skipped else mail.message.text.lower()
    assert all(word in text for todo in case["todos"] for word in todo["words"])
    assert {word for word in case["never"] if word in text} <= {"roof"}  # New text, but no to-do.
    assert mail.message.date.utcoffset() is not None


def test_headers():
    mail = read_mail(
        eml(
            From="=?utf-8?q?M=C3=BCller=2C_J=C3=BCrgen?= <JM@Example.org>",
            To='"Morgan, Alex" <Alex@example.com>; team: greta@example.org;',
            Cc="<<wei@example.org",
            Subject="Re:=?utf-8?q?caf=C3=A9?=\n \x1b[2Jmenu",
            References="<a@x>\n <b@x>",
            In_Reply_To="<c@x> (from Alex)",
        )
    )
    message = mail.message
    assert message.sender == ("Müller, Jürgen", "jm@example.org")
    assert [p.address for p in message.to + message.cc] == ["alex@example.com", "greta@example.org", "wei@example.org"]
    assert message.subject == "Re:café [2Jmenu"
    assert message.date.isoformat() == "2026-05-06T10:00:00-04:00"
    assert (mail.message_id, mail.references) == ("1@example.org", ("a@x", "b@x", "c@x"))


@pytest.mark.parametrize("stamp", [None, "whenever", "Thu, 01 Jan 1970 00:00:00 +0000", "31 Feb 2026 10:00 +9999"])
def test_without_a_usable_date_the_time_of_arrival_stands_in(stamp):
    arrived = datetime(2026, 5, 7, tzinfo=UTC)
    assert read_mail(eml(Date=stamp), received=arrived).message.date == arrived
    assert read(b"", Date=stamp).date is None


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("; charset=ks_c_5601-1987", "cp949", "똠방각하"),
        ('; charset="windows-874"', "cp874", "สวัสดี"),
        ("; charset=ISO-8859-1", "cp1252", "It’s €5"),
        *(
            (label, codec, "José’s £5")
            for label in ("", "; charset=us-ascii", "; charset=x")
            for codec in ("utf-8", "cp1252")
        ),
    ],
)
def test_charsets(label, codec, text):
    assert read(text.encode(codec), Content_Type=f"text/plain{label}").text == text


@pytest.mark.parametrize(
    "saved",
    [
        lambda raw: raw.replace(b"\n", b"\r\n"),
        lambda raw: raw.replace(b"\n", b"\r"),
        lambda raw: b"\xef\xbb\xbf" + raw,
        lambda raw: b"\n\n" + raw + b"\n\n",
        lambda raw: b"From dana@example.org Wed May  6 14:00:00 2026\n" + raw,
        lambda raw: b"Received: by mx.example.com; Thu, 7 May 2026 01:00:00 +0000\nX-UID: 7\n" + raw,
        lambda raw: raw.replace(b"printable", b"printable  "),
    ],
)
def test_a_message_reads_the_same_however_it_was_saved(saved):
    raw = eml("Hi,\n\nthe caf=C3=A9 bill is =\ndue.\n", Content_Transfer_Encoding="quoted-printable")
    assert read_mail(saved(raw)) == read_mail(raw)
    assert read_mail(raw).message.text == "Hi,\n\nthe café bill is due."


def test_invisible_characters_go_and_emoji_stay_whole():
    assert read("Pa\u200by\xa0\u202ethe\x07 cafe\u0301 👩\u200d💻").text == "Pay the café 👩\u200d💻"


@pytest.mark.parametrize(
    ("html", "text"), [("<p>Pay by Friday.", "Pay by Friday."), ("<img src=x>", "Plain"), ("<div>" * 5000, "Plain")]
)
def test_html_is_preferred_where_it_gives_text(html, text):
    raw = multipart("alternative", part("text/plain", "Plain"), part("text/html", html))
    assert read_mail(raw).message.text == text


def test_an_inner_boundary_may_begin_with_the_outer_one():
    inner = f"--mixed_2\n{part('text/plain', 'Hello')}\n--mixed_2\n{part('text/html', '<p>Hello')}\n--mixed_2--"
    raw = multipart("mixed", part('multipart/alternative; boundary="mixed_2"', inner), part("text/plain", "Dana"))
    assert read_mail(raw).message.text == "Hello\n\nDana"


def test_attachments_are_neither_read_nor_part_of_the_fingerprint():
    def with_file(content):
        attached = ("Content-Disposition: attachment", "Content-Transfer-Encoding: base64")
        return read_mail(multipart("mixed", part("text/plain", "Hello"), part("text/plain", content, *attached)))

    assert with_file("UGF5IG1l") == with_file("") == with_file("?damaged")
    assert with_file("").message.text == "Hello"


def test_a_lists_echo_has_the_fingerprint_of_the_sent_copy():
    echo = eml("Hello\n\n-- \nYou get this as a member.", Subject="Re: [choir] Budget", From="choir@example.org")
    assert read_mail(echo).fingerprint == read_mail(eml()).fingerprint


@pytest.mark.parametrize("identifier", ["<1@example.org>", None])
def test_different_messages_differ_even_with_one_id(identifier):
    changes = [{}, {"body": "Goodbye"}, {"Subject": "Lease"}, {"Date": "Thu, 07 May 2026 10:00:00 -0400"}]
    assert len({read_mail(eml(Message_ID=identifier, **change)).fingerprint for change in changes}) == len(changes)


def test_the_fingerprint_is_the_one_that_stores_already_hold():
    assert read_mail(eml()).fingerprint == "b140c719fc5c5b38da3a8fdea90b54e08b11f35db5e734632129131a127f49af"


@pytest.mark.parametrize(
    ("raw", "reason"),
    [
        (eml(Auto_Submitted="auto-replied"), "an automatic reply"),
        (eml(Subject="Automatische Antwort: Budget"), "an automatic reply"),
        (eml(From="Mail Delivery <MAILER-DAEMON@example.org>"), "a bounce"),
        (multipart("report", part("text/plain", "Please resend.")), "a bounce"),
        (eml(X_Spam_Flag="YES"), "junk"),
        (eml(X_Gmail_Labels="Unread,Spam"), "junk"),
        (multipart("encrypted", part("application/pgp-encrypted", "Version: 1")), "encrypted"),
        (eml(Content_Type="application/pkcs7-mime; smime-type=enveloped-data"), "encrypted"),
        (eml("-----BEGIN PGP MESSAGE-----\n\nhQEM\n-----END PGP MESSAGE-----"), "encrypted"),
        (eml(X_Spam_Status="No, score=-1", X_Mozilla_Keys="nonjunk"), None),
        (eml(Subject="Out of office cover: can you take Friday?"), None),
        (eml(Auto_Submitted="auto-generated", Precedence="bulk", List_Unsubscribe="<mailto:u@example.org>"), None),
        (multipart("signed", part("text/plain", "Hello"), part("application/pkcs7-signature", "")), None),
    ],
)
def test_what_is_skipped(raw, reason):
    assert read_mail(raw).skipped == reason


ARTICLE = "Spring is the time to divide perennials and feed the roses.\n" * 60
BULK = {"Subject": "May in the garden", "List_Unsubscribe": "<mailto:u@example.org>"}


@pytest.mark.parametrize(
    ("body", "headers", "reason"),
    [
        (ARTICLE, BULK, "a newsletter"),
        (f"{ARTICLE}Click here to unsubscribe.", {}, "a newsletter"),
        (ARTICLE, {}, None),
        (ARTICLE, BULK | {"Subject": "Your May bill"}, None),
        (ARTICLE, BULK | {"List_Post": "<mailto:choir@example.org>"}, None),
        (f"Greta requested your review.\n{ARTICLE}", BULK, None),
        (f"{ARTICLE}Plot fees are due on 1 June.", BULK, None),
    ],
)
def test_a_newsletter_is_skipped_only_with_no_sign_of_a_duty(body, headers, reason):
    assert read_mail(eml(body, **headers)).skipped == reason


@pytest.mark.parametrize(
    ("method", "body", "extra", "text", "skipped"),
    [
        ("REQUEST", "", "", "Please bring the figures, printed.", None),
        ("REQUEST", "Read the brief first.", "", "Read the brief first.", None),
        ("REPLY", "Please bring the figures.", "", "Please bring the figures.", "an answer to an invitation"),
        ("REPLY", "Please bring the figures.", "COMMENT:I'll bring slides.\n", "I'll bring slides.", None),
        ("CANCEL", "Please bring the figures.", "", "Please bring the figures.", "a cancelled meeting"),
    ],
)
def test_calendar_messages(method, body, extra, text, skipped):
    event = f"BEGIN:VEVENT\nUID:1\nDESCRIPTION:Please bring the fig\n ures\\, printed.\n{extra}END:VEVENT"
    calendar = part("text/calendar", f"BEGIN:VCALENDAR\nMETHOD:{method}\n{event}\nEND:VCALENDAR")
    mail = read_mail(multipart("alternative", part("text/plain", body), calendar))
    assert (mail.message.text, mail.skipped) == (text, skipped)


def nested(depth):
    return "".join(f"Content-Type: multipart/mixed; boundary=b{n}.\n\n--b{n}.\n" for n in range(depth)).encode()


def html(body):
    return eml(body, Content_Type="text/html")


REFUSED = {
    "It is empty": lambda: b"",
    "no mail headers": lambda: b"Dear diary,\n\nnothing today.",
    "Outlook .msg": lambda: b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",
    "UTF-16": lambda: eml().decode().encode("utf-16"),
    "transfer encoding": lambda: eml("?!", Content_Transfer_Encoding="base64"),
    "announces are missing": lambda: eml(Content_Type="multipart/mixed; boundary=b"),
    "bytes of text": lambda: eml(b"word " * 12_000_000),
    "bytes of headers": lambda: eml(X_Padding="x" * limits.MAX_HEADER_BYTES),
    "encoded words": lambda: eml(Subject="=?a " * 100_000),
    "lines": lambda: eml("a\n" * 100_000),
    "characters of new text": lambda: eml("a" * (limits.MAX_TEXT_CHARS + 1)),
    "100,000 HTML tags": lambda: html("<div>" * 200_000),
    "nested HTML tags": lambda: html("<div></span>" * 10_000),
    "attributes": lambda: html(f"<p {' '.join(f'a{n}' for n in range(100_000))}>"),
    "nested past the limit": lambda: nested(3000),
    "nested MIME parts": lambda: nested(limits.MAX_NESTING + 1),
    "2,000 MIME parts": lambda: multipart("mixed", *["\nx"] * 3000),
    "MIME boundaries": lambda: multipart("mixed", *["\nx"] * 300_000),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_names_its_cause(cause):
    with pytest.raises(UnreadableMail, match=cause):
        read_mail(REFUSED[cause]())
