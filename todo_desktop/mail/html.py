"""HTML as the text that its reader sees, with quotations marked as in plain mail."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from todo_desktop.mail.introductions import is_attribution
from todo_desktop.mail.limits import MAX_ATTRIBUTES, MAX_OPEN_TAGS, MAX_TAGS, past, refuse_past
from todo_desktop.mail.styles import Attributes, Ink, Style, StyleSheet, is_hidden

_UNSEEN = {"head", "title", "style", "script", "template", "xml", "svg", "select", "iframe", "noframes", "noembed"}
_PARAGRAPHS = {"p", "h1", "h2", "h3", "h4", "h5", "h6", "table", "pre"}
_BLOCKS = _PARAGRAPHS | {
    "address", "article", "aside", "blockquote", "caption", "center", "dd", "details", "div", "dl", "dt", "fieldset",
    "figcaption", "figure", "footer", "form", "header", "hr", "li", "main", "nav", "ol", "section", "summary", "tr",
    "ul",
}  # fmt: skip
_NEED_NO_END = {"area", "br", "col", "hr", "img", "input", "li", "option", "p", "td", "th", "tr", "wbr"}
# The standard has a parser copy these into every later block, or merge them, which takes quadratic time and memory.
# Under another name they are ordinary elements.
_REPEATED = {
    "a", "b", "big", "body", "code", "em", "font", "html", "i", "nobr", "s", "small", "strike", "strong", "tt", "u",
}  # fmt: skip
_ATTRIBUTE = r"""[\s/]*+[^\s/>][^\s/>=]*+(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s>]*+))?+"""
_TAG = re.compile(
    rf"<(?P<end>/?)(?P<name>[a-zA-Z][^\s/>]*+)(?P<attributes>(?:{_ATTRIBUTE}){{0,{MAX_ATTRIBUTES}}}+)"
    rf"(?P<excess>(?={_ATTRIBUTE}))?|<!--.*?(?:-->|\Z)",
    re.DOTALL | re.ASCII,
)
_QUOTE_CLASS = re.compile(r"gmail_quote|protonmail_quote|replbq|front-blockquote")
_DEEPEST_MARK = 10
_CSS_CHARS = 500_000


def html_to_text(html: str) -> str:
    root = LexborHTMLParser(_within_limits(html)).root
    if root is None:
        return ""
    page = _Page(StyleSheet("\n".join(node.text() for node in root.css("style"))[:_CSS_CHARS]))
    paper = None if re.search("background|bgcolor", html, re.IGNORECASE) else "#ffffff"
    pending: list[tuple[LexborNode, _Context] | _End] = [(root, _Context(Ink(paper=paper)))]
    while pending:
        step = pending.pop()
        if isinstance(step, _End):
            page.end_block(step.gap)
        elif step[0].is_text_node:
            page.write(step[0].text_content or "", step[1])
        elif step[0].is_element_node and (entered := page.enter(*step)):
            context, end = entered
            pending += [end] if end else []
            pending += [(child, context) for child in step[0].iter(include_text=True)][::-1]
    page.end_block(gap=False)
    return "\n".join(page.lines).strip("\n")


def _within_limits(html: str) -> str:
    refuse_past(MAX_TAGS, html.count("<"), "HTML tags")
    unclosed: Counter[str] = Counter()
    depth = 0

    def checked(tag: re.Match[str]) -> str:
        nonlocal depth
        if not tag["name"]:
            return tag[0]
        name = tag["name"].lower()
        if tag["excess"] is not None:
            raise past(MAX_ATTRIBUTES, "attributes in an HTML tag")
        if name not in _NEED_NO_END and (unclosed[name] or not tag["end"]):
            change = -1 if tag["end"] else 1
            unclosed[name] += change
            depth += change
            refuse_past(MAX_OPEN_TAGS, depth, "nested HTML tags")
        return f"<{tag['end']}x-{name}{tag['attributes']}" if name in _REPEATED else tag[0]

    return _TAG.sub(checked, html)


class _Context(NamedTuple):
    ink: Ink
    quote_depth: int = 0
    keeps_lines: bool = False
    numbers: Iterator[int] | None = None
    """For the items of a numbered list."""


class _End(NamedTuple):
    gap: bool


class _Page:
    def __init__(self, sheet: StyleSheet) -> None:
        self.lines: list[str] = []
        self._sheet = sheet
        self._words: list[str] = []
        self._bullet = ""
        self._depth = 0
        self._last = ""
        self._bare_quotes = False

    def enter(self, node: LexborNode, context: _Context) -> tuple[_Context, _End | None] | None:
        """Start an element. Gives the context of its children and how it ends, or None if they are not shown."""
        tag, attributes = (node.tag or "").removeprefix("x-"), node.attributes
        style = self._sheet.style_of(tag, attributes)
        if tag in _UNSEEN or "hidden" in attributes or is_hidden(style):
            return None
        if style or tag == "pre":
            keeps_lines = context.keeps_lines or tag == "pre" or style.get("white-space", "").startswith("pre")
            context = context._replace(ink=context.ink.under(style), keeps_lines=keeps_lines)
        if tag == "br":
            self._end_line(context.quote_depth)
        elif tag in ("td", "th"):
            self.write(" ", context)
        if tag not in _BLOCKS:
            return context, None
        gap = tag in _PARAGRAPHS and not _is_tight(attributes, style)
        self.end_block(gap)
        if tag == "hr":
            self.write("_" * 32, context)
        elif tag == "li":
            self._bullet = f"{next(context.numbers)}. " if context.numbers else "- "
        elif tag in ("ol", "ul"):
            context = context._replace(numbers=count(1) if tag == "ol" else None)
        elif self._is_quote(tag, attributes):
            context = context._replace(quote_depth=min(context.quote_depth + 1, _DEEPEST_MARK))
        return context, _End(gap)

    def write(self, text: str, context: _Context) -> None:
        if not context.ink.legible:
            text = " "
        for number, piece in enumerate(text.split("\n") if context.keeps_lines else [text]):
            if number:
                self._end_line(context.quote_depth)
            if self._words or piece.strip(" \t\n"):  # A no-break space alone is Word's empty line.
                self._words.append(piece)
                self._depth = context.quote_depth

    def end_block(self, gap: bool) -> None:
        if self._words:
            self._end_line(self._depth)
        if gap:
            self._end_line(self._depth)

    def _end_line(self, depth: int) -> None:
        line = " ".join("".join(self._words).split())
        self._words.clear()
        if line:
            self._last, line, self._bullet = line, self._bullet + line, ""
        if line or (self.lines and self.lines[-1].strip("> ")):
            self.lines.append(f"{'>' * depth} {line}".strip())

    def _is_quote(self, tag: str, attributes: Attributes) -> bool:
        """A blockquote may only indent new text, so it takes a client's mark or an attribution to make it a quote."""
        names = f"{attributes.get('class')} {attributes.get('id')}"
        if tag != "blockquote":
            return "yahoo_quoted" in names
        if attributes.get("type") == "cite" or _QUOTE_CLASS.search(names):
            return True
        self._bare_quotes = self._bare_quotes or is_attribution(self._last, before_quote=False)
        return self._bare_quotes


def _is_tight(attributes: Attributes, style: Style) -> bool:
    """Word makes a paragraph of every line."""
    margin = style.get("margin-bottom") or style.get("margin", "")
    return "Mso" in (attributes.get("class") or "") or bool(re.fullmatch(r"0[a-z]*", margin))
