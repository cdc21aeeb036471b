import pytest

from tests.reading.messages import eml, multipart, part, read
from todo_desktop.mail.reading import read_mail

ASKED = "Could you book the room?"
ATTRIBUTIONS = [
    "On Tue, May 5, 2026 at 4:52 PM Alex Morgan <alex@example.com> wrote:",
    "On Tue, May 5, 2026 at 4:52 PM Alex Morgan <\nalex@example.com> wrote:",
    "On 5 May 2026, at 16:52, Alex Morgan <alex@example.com>\nwrote:",
    "Am 05.05.2026 um 16:52 schrieb Alex Morgan:",
    "Alex Morgan <alex@example.com> schrieb am Di., 5. Mai\n2026 um 16:52 Uhr:",
    "Le 5 mai 2026 à 16:52, Alex Morgan a écrit\xa0:",
    "El mar, 5 may 2026 a las 16:52, Alex Morgan (<alex@example.com>) escribió:",
    "Il giorno 5 mag 2026, alle ore 16:52, Alex Morgan ha scritto:",
    "Op 5 mei 2026 om 16:52 heeft Alex Morgan het volgende geschreven:",
    "Em 05/05/2026 16:52, Alex Morgan escreveu:",
    "Den 5 maj 2026 kl. 16:52 skrev Alex Morgan <alex@example.com>:",
    "W dniu 5.05.2026 o 16:52, Alex Morgan pisze:",
    "вт, 5 мая 2026 г. в 16:52, Alex Morgan <alex@example.com>:",
]
HEADER_BLOCKS = [
    "-----Original Message-----\nFrom: Morgan, Alex\nSent: Tuesday\nTo: Whit, Dana;\nLund, Greta\nSubject: Room\n",
    "________________________________\nFrom: Alex Morgan\nSent: 05 May 2026 16:52\nTo: Dana Whit\nSubject: Room\n",
    "*Von:* Alex Morgan <alex@example.com>\n*Gesendet:* Dienstag, 5. Mai 2026 16:52\n*An:* Dana\n*Betreff:* Raum\n",
    "De : Alex Morgan <alex@example.com>\nDate : mardi 5 mai 2026 à 16:52\nÀ : Dana\nObjet : Salle\n",
    "---------- Forwarded message ---------\nFrom: Alex <alex@example.com>\nSubject: Room\nTo: <dana@example.org>\n",
    "Alex Morgan\n05/05/2026 04:52 PM\n\nTo: Dana Whit/Sales\ncc:\nSubject: Room\n",
]


@pytest.mark.parametrize("attribution", ATTRIBUTIONS)
@pytest.mark.parametrize(
    "layout", ["Will do.\n\n{}\n\n> {}\n", "Will do.\n{}\n{}\n", "{}\n> {}\n\nWill do.\n", "{}\n\n    {}\n\nWill do."]
)
def test_attributions(attribution, layout):
    message = read(layout.format(attribution, ASKED))
    assert (message.text, message.previous) == ("Will do.", ASKED)


@pytest.mark.parametrize("block", HEADER_BLOCKS)
@pytest.mark.parametrize("mark", ["", "> "])
def test_header_blocks(block, mark):
    history = f"{block}\n{ASKED}\n\n{ATTRIBUTIONS[0]}\n> Something older."
    mail = read_mail(eml("Will do.\n\n" + "".join(mark + line for line in history.splitlines(keepends=True))))
    assert (mail.message.text, mail.message.previous) == ("Will do.", ASKED)
    assert "Something older." in mail.quoted


def test_inline_answers():
    message = read(f"{ATTRIBUTIONS[0]}\n> {ASKED}\nyes, today\n> And the projector?\n>> Older.\n\nGreta has it.")
    assert message.text == "yes, today\n\nGreta has it."
    assert message.previous == f"{ASKED}\n\nAnd the projector?"


def test_a_quoted_line_that_lost_its_mark_in_wrapping_is_still_quoted():
    quote = "> When you have a moment this week, could you go through the list and\nplease\n> order the balloons?"
    assert read(f"Noted.\n\n{quote}").text == "Noted."


@pytest.mark.parametrize(
    "text",
    [
        "Please book this.\n\nFrom: Leeds\nTo: York\nDate: 12 May 2026 09:30\n\nAisle seat if you can.",
        "To: All staff\nFrom: Facilities\nSubject: Parking\n\nPlease move your car.",
        "On Monday the client wrote:\n\nWe are unhappy.\n\nCan you ring them?",
        "Here is what I wrote on 3 May 2026 at 10:15:\n\nThe lease ends soon.\n\nPlease check it.",
        "Roof: done.\n________________________________\n\nPlease book the inspection.",
        "First part.\n--\nPlease also send the deck.",
        "Thanks\nCall Bob on 555 0100 200\nOrder toner",
        "Done.\n\nDana\nRing me on 020 7946 0123",
        "Sent via email to Greta yesterday",
        "Sent from my phone so I'll send the file later",
        "This message is confidential. Please delete it once you have called me.",
        "Actions:\n> Greta books the room\n> I send the agenda\n\nDana",
    ],
)
def test_new_text_that_looks_like_something_else_is_kept(text):
    assert read(text, Subject="Notes").text == text


def test_a_line_escaped_by_an_mbox_is_no_quote():
    assert read("Hi,\n>From Monday, please use the side door.").text == "Hi,\nFrom Monday, please use the side door."


@pytest.mark.parametrize(
    "tail",
    [
        "-- \nDana Whit\nHead of Finance",
        "--\nDana Whit\nwww.example.org",
        "Head of Finance | Example Ltd\nTel: +44 20 7946 0123",
        "Sent from my iPhone",
        "Sent from my Samsung Galaxy S24, please excuse typos.",
        "Von meinem iPad gesendet",
        "Get Outlook for Android<https://example.org/app>",
        "This email is confidential and only for the addressee.\nIf you got it in error, please delete it.",
        "Diese E-Mail ist vertraulich. Wenn Sie nicht der Adressat sind, informieren Sie bitte den Absender.",
        "_______________________________________________\nchoir mailing list\nchoir@example.org",
        f"{'_' * 80}\nMicrosoft Teams meeting\nClick here to join the meeting\n{'_' * 80}",
    ],
)
def test_signatures_and_footers(tail):
    text = "Please send the deck.\n\nThanks,\nDana"
    mail = read_mail(eml(f"{text}\n{tail}\n"))
    assert mail.message.text == text
    assert mail.quoted == tail


def test_a_postscript_under_the_signature_is_kept():
    text = read("All set.\n\n-- \nDana Whit\n020 7946 0123\n\nP.S. Bring the keys.").text
    assert text == "All set.\n\nP.S. Bring the keys."


def test_a_gateways_banner_goes_and_the_line_under_it_stays():
    banner = (
        "CAUTION: This email originated from outside of the organization. Do not click links or open attachments"
        " unless you recognize the sender."
    )
    assert read(f"{banner}\nPlease send the deck.").text == "Please send the deck."


@pytest.mark.parametrize(("parameters", "space"), [("", " "), ("; delsp=yes", "  ")])
def test_flowed_lines_are_joined(parameters, space):
    body = f"Please send{space}\nthe deck.\n From me.\n\n> Could you{space}\n> book the room?\n"
    message = read(body, Content_Type=f"text/plain; format=flowed{parameters}")
    assert (message.text, message.previous) == ("Please send the deck.\nFrom me.", ASKED)


FORWARDED = (
    "---------- Forwarded message ---------\nFrom: Greta Lund <Greta@example.org>\nDate: Mon, May 4, 2026 at 4:52 PM\n"
    f"Subject: Room\nTo: Dana Whit <dana@example.org>\n\n{ASKED}"
)


@pytest.mark.parametrize("note", ["Can you handle this?", ""])
def test_a_forward_to_someone_else_has_only_its_note(note):
    message = read(f"{note}\n\n{FORWARDED}")
    assert (message.sender.name, message.text, message.previous) == ("Dana Whit", note, ASKED)


@pytest.mark.parametrize("to", ["dana@example.org", "Dana Whit <dana@home.example>"])
def test_a_bare_forward_to_oneself_is_the_message_forwarded(to):
    message = read(f"Sent from my iPhone\n\n{FORWARDED}", To=to)
    assert (message.sender, message.subject, message.text) == (("Greta Lund", "greta@example.org"), "Room", ASKED)
    assert message.date.isoformat() == "2026-05-04T16:52:00-04:00"
    assert message.to[0].address in to


def test_a_message_forwarded_as_an_attachment():
    inner = part("message/rfc822", eml(ASKED, From="greta@example.org").decode(), "Content-Disposition: attachment")
    noted = read_mail(multipart("mixed", part("text/plain", "Can you handle this?"), inner)).message
    assert (noted.text, noted.previous) == ("Can you handle this?", ASKED)
    bare = read_mail(multipart("mixed", inner, To="dana@example.org")).message
    assert (bare.sender.address, bare.text) == ("greta@example.org", ASKED)
