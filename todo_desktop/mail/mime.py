"""The body of a MIME message as one text."""

from collections.abc import Iterator
from email.message import Message as HeaderBlock

import webencodings
from fast_mail_parser import PyLazyMimePart as Part

from todo_desktop.mail.characters import visible
from todo_desktop.mail.flowed import unflow
from todo_desktop.mail.html import html_to_text
from todo_desktop.mail.limits import MAX_BODY_BYTES, MAX_LINES, MAX_NESTING, MAX_PARTS, MAX_TAGS, refuse_past
from todo_desktop.mail.types import UnreadableMail


def header(part: Part, name: str) -> str:
    """The first value of the header whose name in lower case is `name`, or an empty string."""
    return next((values[0].strip() for key, values in part.headers.items() if key.strip().lower() == name), "")


def parameter(part: Part, name: str) -> str:
    """A parameter of the Content-Type, in lower case."""
    block = HeaderBlock()
    block["Content-Type"] = header(part, "content-type")[:1000]
    value = block.get_param(name, "")
    return (value if isinstance(value, str) else value[2]).strip("\"' ").lower()


def own_parts(part: Part) -> Iterator[Part]:
    """`part` and those within it, without entering attached messages."""
    yield part
    if not part.is_message:
        for child in part.children:
            yield from own_parts(child)


def check_structure(root: Part) -> None:
    level, depth, parts = [root], 0, 0
    while level:
        depth, parts = depth + 1, parts + len(level)
        refuse_past(MAX_NESTING, depth, "nested MIME parts")
        refuse_past(MAX_PARTS, parts, "MIME parts")
        level = [child for part in level for child in part.children]
    if root.content_type.startswith("multipart/") and not root.children:
        raise UnreadableMail("The parts that its Content-Type announces are missing.")


def decoded(part: Part) -> str:
    label = parameter(part, "charset")
    encoding = None if "ascii" in label else webencodings.lookup(label)
    text: str = webencodings.decode(part.content or b"", encoding or webencodings.UTF8)[0]
    return text.replace("\r\n", "\n")


class BodyReader:
    """Reads the parts that a mail client shows, and counts them all against one set of limits."""

    def __init__(self) -> None:
        self._bytes = self._tags = self._lines = 0

    def text_of(self, part: Part) -> str:
        if part.disposition == "attachment" or part.is_message:
            return ""
        if part.content_type == "multipart/alternative":
            return self._best_of(part.children)
        if part.content_type in ("text/plain", "text/html"):
            return self._leaf(part)
        texts: list[str] = []
        for child in part.children:
            if not (texts and child.filename) and (text := self.text_of(child)).strip():
                texts.append(text)
        return "\n\n".join(texts)

    def _best_of(self, alternatives: list[Part]) -> str:
        """HTML is what the reader sees: the plain part may be blank, a stub, or hold what the HTML hides."""
        refusal = None
        for part in sorted(alternatives, key=lambda part: part.content_type == "text/plain"):
            counted = self._bytes, self._tags, self._lines
            try:
                if (text := self.text_of(part)).strip():
                    return text
            except UnreadableMail as error:
                if refusal:
                    raise
                refusal, (self._bytes, self._tags, self._lines) = error, counted
        if refusal:
            raise refusal
        return ""

    def _leaf(self, part: Part) -> str:
        self._bytes += part.encoded_size or 0
        refuse_past(MAX_BODY_BYTES, self._bytes, "bytes of text")
        text = decoded(part)
        if part.content_type == "text/html":
            self._tags += text.count("<")
            refuse_past(MAX_TAGS, self._tags, "HTML tags")
            text = html_to_text(text)
        text = visible(text)
        self._lines += text.count("\n")
        refuse_past(MAX_LINES, self._lines, "lines")
        if part.content_type == "text/plain" and parameter(part, "format") == "flowed":
            return unflow(text, delete_space=parameter(part, "delsp") == "yes")
        return text
