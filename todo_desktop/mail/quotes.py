"""What the sender wrote, apart from the messages quoted above, below or between it."""

import re
from collections.abc import Iterable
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


def split_quotes(body: str, *, is_reply: bool = True) -> Layers:
    """In a message that answers nothing, ">" may be the bullet of a list."""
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
        if not is_reply and at - 1 in new and (items := _list_items(lines, at)):
            new.update(enumerate(items, at))
            at += len(items)
            continue
        if mark := _MARK.match(lines[at]):
            earlier += [lines[at][mark.end() :]] if at - 1 not in new else ["", lines[at][mark.end() :]]
        elif earlier and at - 1 not in new and _spills_over(lines, at, ragged=has_text and bool(fields)):
            earlier.append(lines[at])
        else:
            new[at] = lines[at] if at - 1 in new or not new else f"\n{lines[at]}"
            has_text = has_text or bool(lines[at].strip())
        at += 1
    quoted = (line for number, line in enumerate(lines) if number not in new)
    return Layers(_joined(new.values()), _joined(quoted), _joined(earlier), fields)


def _joined(lines: Iterable[str]) -> str:
    return "\n".join(lines).strip("\n")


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


def _list_items(lines: list[str], at: int) -> list[str]:
    """The marked lines from `at` on, if they are a list under a line like "Actions:"."""
    if not lines[at].startswith("> ") or not re.fullmatch(r"[^\d@]+:\s*", lines[at - 1] or lines[max(0, at - 2)]):
        return []
    end = next((n for n in range(at, len(lines)) if not lines[n].startswith(">")), len(lines))
    return lines[at:end] if end - at > 1 and all(re.match(r"> +[A-Z]", line) for line in lines[at:end]) else []


def _spills_over(lines: list[str], at: int, *, ragged: bool) -> bool:
    """Whether this is the rest of the quoted line above, which was wrapped again and got no mark.

    The clients that put headers above a marked quote leave it `ragged`, with several such lines in a row.
    """
    before, words = lines[at - 1].rstrip(), lines[at].split()
    if not words or before.endswith("?") or len(before) + len(words[0]) < _WRAP_WIDTH:
        return False
    if ragged and not (_MARK.match(before) and before.endswith((".", "!"))):
        return True
    if at + 1 == len(lines) or not _MARK.match(lines[at + 1]):
        return False
    if before.endswith((".", "!", ":")):  # Then only a sentence that breaks off shows it.
        return len(words) < 4 and lines[at + 1].lstrip("> ")[:1].islower() and words[-1][-1].isalnum()
    return words[0][0].islower() or (len(words) < 4 and lines[at + 1].lstrip("> ")[:1].islower())
