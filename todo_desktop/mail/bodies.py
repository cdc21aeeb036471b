"""The body of a MIME message as one text."""

import re

from fast_mail_parser import PyLazyMimePart as Part

from todo_desktop.mail.characters import visible
from todo_desktop.mail.flowed import unflow
from todo_desktop.mail.html import html_to_text
from todo_desktop.mail.limits import MAX_BODY_BYTES, MAX_LINES, MAX_TAGS, refuse_past
from todo_desktop.mail.mime import decoded, parameter
from todo_desktop.mail.types import UnreadableMail

_HTML_DOCUMENT = re.compile(r"\s*+<(?:!doctype html|html)\b", re.IGNORECASE)
_STRAY_PART = re.compile(r"\s*+--\S++\s++content-type:", re.IGNORECASE)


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
        if _STRAY_PART.match(text):
            raise UnreadableMail("It has MIME parts, but no Content-Type that announces them.")
        if part.content_type == "text/html" or _HTML_DOCUMENT.match(text):
            self._tags += text.count("<")
            refuse_past(MAX_TAGS, self._tags, "HTML tags")
            text = html_to_text(text)
        text = visible(text)
        self._lines += text.count("\n")
        refuse_past(MAX_LINES, self._lines, "lines")
        if part.content_type == "text/plain" and parameter(part, "format") == "flowed":
            return unflow(text, delete_space=parameter(part, "delsp") == "yes")
        return text
