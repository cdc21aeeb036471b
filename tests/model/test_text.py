from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lhs_runtime.backends.fastcoref import antecedents
from lhs_runtime.features import tokenise
from lhs_runtime.ownership import kind_for
from lhs_runtime.passages import WINDOW, split_passages
from lhs_runtime.text.graph import build_graph
from lhs_runtime.text.language import other_language
from lhs_runtime.text.people import given_name
from lhs_runtime.text.plain_title import plain_title
from lhs_runtime.text.sentences import MAX_CHARS, split_sentences
from lhs_runtime.text.triples import extract_triples
from lhs_runtime.types import Person, Span, Task
from tests.model.helpers import ALEX, ANNA, DANA, mail

seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)
PIECES = [
    "Send it.",
    " ",
    "\n",
    "\n\n",
    "\r\n",
    "\u00a0",
    "- ",
    "1. ",
    "e.g. ",
    "?!",
    "😀",
    "李",
    "</s>",
    "x" * 700,
    "a " * 200,
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=8), max_size=25).map("".join)


@pytest.mark.parametrize(
    "marked",
    [
        "Hi Sam,|\n|Dr. Lee is in on Feb. 3, e.g. after lunch.| |Can you come?|\n|Dana",
        "Could you please send the signed copy of the contract over to\nMaria before she leaves?| |thanks",
        "To do:|\n|1. Book the room|\n|- call the caterer",
        "He suspects nothing 🤫| |Can you order the cake?|\n|✅ Pay the 🎂 man",
        "It costs $4.50 at example.com, etc. and more... who knows.",
    ],
)
def test_sentences(marked):
    text = marked.replace("|", "")
    assert [span.of(text) for span in split_sentences(text)] == marked.split("|")[::2]


@seeded
@given(texts)
def test_sentences_cover_the_text_in_order(text):
    sentences = [span.of(text) for span in split_sentences(text)]
    assert "".join("".join(sentences).split()) == "".join(text.split())
    assert all(0 < len(sentence) <= MAX_CHARS and sentence == sentence.strip() for sentence in sentences)


@seeded
@given(text=texts, header=texts)
def test_passages_judge_each_sentence_once_and_fit_the_encoder(vocabulary, text, header):
    message = mail(text, subject=header, previous=header, to=(Person(header, "a@example.com"),) * 9)
    passages = split_passages(message, vocabulary)
    assert [span for p in passages for span in p.sentences[p.repeated :]] == split_sentences(text)
    for passage in passages:
        tokenised = tokenise(passage, vocabulary)
        assert len(tokenised) <= 2 * WINDOW
        assert list(tokenised.ids).count(vocabulary.end) == 1
        for word in (word for word in passage.words[:60] if word.span):
            tokens = tokenised.tokens(word.span)
            assert tokenised.span(tokens[0], tokens[-1]).of(text) == word.text


@pytest.mark.parametrize(
    ("name", "address", "expected"),
    [
        ("Whitfield, Dana", "d@example.com", "Dana"),
        ("Dr. J. Zoë Adler (Sales)", "z@example.com", "Zoë"),
        ("", "maria.lopez@example.com", "Maria"),
        ("'sam@example.com'", "sam@example.com", "Sam"),
    ],
)
def test_given_names(name, address, expected):
    assert given_name(Person(name, address)) == expected


def parsed(parser, message):
    return list(parser.parse((message.text, span) for span in split_sentences(message.text)))


@pytest.mark.parametrize(
    ("text", "triple"),
    [
        ("I will send the report.", ("Dana", "will send", "report")),
        ("Can you review the draft?", ("Alex", "can review", "draft")),
        ("Please sign the form and return the keys.", ("Alex", "return", "keys")),
        ("Anna, please book a room.", ("Anna", "book", "room")),
        ("We should talk with you.", ("Dana", "should talk with", "Alex")),
        ("The contract is ready. I will sign it.", ("Dana", "will sign", "contract")),
        ("I met Robert Hale today. Please call him.", ("Alex", "call", "Robert Hale")),
    ],
)
def test_triples_are_in_the_third_person(parser, text, triple):
    message = mail(text, cc=(ANNA,))
    triples = extract_triples(message, parsed(parser, message))
    assert triple in [(t.subject.text, t.predicate.text, t.object and t.object.text) for t in triples]


def test_the_graph_merges_repeats_and_points_at_the_text_shown(parser):
    message = mail("😀  I wrote the\n    annual report. Please read the annual report.")
    graph = build_graph(extract_triples(message, parsed(parser, message)))
    wrote, read = graph.members
    assert set(wrote) & set(read) == {wrote[2]}
    assert [m.spans[0].of(message.text) for m in graph.nodes[wrote[2]]] == ["annual report"] * 2
    assert graph.nodes[wrote[0]][0].person == DANA


def test_clusters_send_pronouns_to_their_first_name():
    text = "She said Mira Holt has it, so ask her."
    she, name, it, her = Span(0, 3), Span(9, 18), Span(23, 25), Span(34, 37)
    found = antecedents(text, [[she, name, her], [it]])
    assert {start: mention.text for start, mention in found.items()} == {0: "Mira Holt", 34: "Mira Holt"}


@pytest.mark.parametrize(
    ("text", "label", "title"),
    [
        ("Could you send me the signed lease by Friday?", "recipient", "Send Dana the signed lease"),
        ("I'll review your proposal by Friday.", "sender", "Review Alex's proposal"),
        ("Did you send the lease?", "recipient", "Reply to Dana: “Did you send the lease?”"),
        ("Please do not send the lease.", "recipient", "Reply to Dana: “Please do not send the lease.”"),
        ("Will do.", "sender", "Follow up: “Will do.”"),
    ],
)
def test_plain_titles_stay_true(parser, text, label, title):
    due = Span(text.index("by Friday"), len(text) - 1) if "by Friday" in text else None
    assert plain_title(mail(text), parsed(parser, mail(text))[0], label, due) == title


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Kannst du mir bitte bis Freitag den unterschriebenen Vertrag schicken?", "German"),
        ("Peux-tu m'envoyer le contrat signé avant vendredi, s'il te plaît ?", "French"),
        ("请在星期五之前把签好的合同发给我。", "Chinese"),
        ("ok i'll check", None),
        ("João, pls send Şebnem the São Paulo invoice \x00\ud800", None),
        ("", None),
    ],
)
def test_languages(text, language):
    assert other_language(text) == language


LIST = Person("", "team@example.com")


@pytest.mark.parametrize(
    ("sender", "to", "doer", "assignees", "kind"),
    [
        (ALEX, [DANA], "sender", [], "commitment"),
        (ALEX, [DANA], "recipient", [DANA], "waiting"),
        (ALEX, [ALEX], "recipient", [ALEX], "commitment"),
        (DANA, [ALEX], "sender", [], "waiting"),
        (DANA, [ALEX, ANNA], "recipient", [ALEX], "request"),
        (DANA, [ALEX, ANNA], "recipient", [ANNA], None),
        (DANA, [LIST], "recipient", [LIST], "request"),
        (DANA, [LIST, ANNA], "recipient", [ANNA], None),
    ],
)
def test_what_a_task_means_for_alex(sender, to, doer, assignees, kind):
    task = Task(title="Send it", confidence=1, maybe=False, sources=(), doer=doer)
    task = replace(task, assignees=tuple(person.address for person in assignees))
    assert kind_for(task, mail("", sender=sender, to=tuple(to)), {ALEX.address}) == kind


@pytest.mark.parametrize(
    ("to", "text", "kind"),
    [
        (ANNA, "Hi Anna, please send it.", None),
        (Person("Alex Moreau", "old-address@example.org"), "Hi Alex, please send it.", "request"),
        (Person("Design Team", "design@example.com"), "Hi team, please send it.", "request"),
    ],
    ids=["blind copy", "unknown alias", "list"],
)
def test_a_request_that_does_not_list_alex(to, text, kind):
    task = Task(title="Send it", confidence=1, maybe=False, sources=(), doer="recipient", assignees=(to.address,))
    assert kind_for(task, mail(text, to=(to,)), {ALEX.address}) == kind
