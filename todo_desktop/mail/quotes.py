"""What the sender wrote, apart from the messages quoted above, below or between it."""

import re
from dataclasses import dataclass
from textwrap import dedent

from todo_desktop.mail.introductions import introduction_at, next_filled

_MARK = re.compile(r"[ \t]{0,8}> ?")
_INDENT = ("    ", "\t")
_WRAP_WIDTH = 65


@dataclass(frozen=True, slots=True)
class Layers:
    new: str
    quoted: str
    """The rest, as it was sent."""
    earlier: str
    """The rest as a body of its own: no introduction, and one level of quote marks less."""
    fields: dict[str, str]
    """The earlier message's headers, where they are given."""


def split_quotes(body: str) -> Layers:
    lines = _unescaped(body.split("\n"))
    new: dict[int, str] = {}
    earlier: list[str] = []
    fields: dict[str, str] = {}
    at, has_text = 0, False
    while at < len(lines):
        if introduction := introduction_at(lines, at):
            for number in range(introduction.start, at):
                new.pop(number, None)
            fields = fields or introduction.fields
            at = next_filled(lines, introduction.end)
            if at == len(lines) or _MARK.match(lines[at]):
                continue
            # With no marks the quote runs to the end, unless it is indented and the answer has yet to come.
            end = len(lines) if has_text or introduction.fields else _end_of_indent(lines, at)
            earlier += ["", dedent("\n".join(lines[at:end]))]
            at = end
            continue
        if mark := _MARK.match(lines[at]):
            earlier += [lines[at][mark.end() :]] if at - 1 not in new else ["", lines[at][mark.end() :]]
        elif _spills_over(lines, at):
            earlier.append(lines[at])
        else:
            new[at] = lines[at] if at - 1 in new or not new else f"\n{lines[at]}"
            has_text = has_text or bool(lines[at].strip())
        at += 1
    quoted = (line for number, line in enumerate(lines) if number not in new)
    return Layers(*("\n".join(part).strip("\n") for part in (new.values(), quoted, earlier)), fields)


def _unescaped(lines: list[str]) -> list[str]:
    """An mbox on the way may have put ">" before a line that starts with "From"."""
    padded = ["", *lines, ""]
    return [
        line[1:] if line.startswith(">From") and not before.startswith(">") and not after.startswith(">") else line
        for before, line, after in zip(padded, lines, padded[2:], strict=False)
    ]


def _end_of_indent(lines: list[str], at: int) -> int:
    if not lines[at].startswith(_INDENT):
        return len(lines)
    return next((n for n in range(at, len(lines)) if lines[n].strip() and not lines[n].startswith(_INDENT)), len(lines))


def _spills_over(lines: list[str], at: int) -> bool:
    """Whether this is the end of a quoted line that was wrapped again and got no mark."""
    if not (0 < at < len(lines) - 1 and _MARK.match(lines[at - 1]) and _MARK.match(lines[at + 1])):
        return False
    before, words = lines[at - 1].rstrip(), lines[at].split()
    if not words or before.endswith("?") or len(before) + len(words[0]) < _WRAP_WIDTH:
        return False
    if before.endswith((".", "!", ":")):  # Then only a sentence that breaks off shows it.
        return len(words) < 4 and lines[at + 1].lstrip("> ")[:1].islower() and words[-1][-1].isalnum()
    return len(words) < 4 or words[0][0].islower()
