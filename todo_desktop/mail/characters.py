"""Text as it is safe to show: nothing invisible, and nothing that steers a terminal."""

import re
import unicodedata

_LINE_BREAK = re.compile("\r\n?|[\v\f\u2028\u2029]")
_SPACE = re.compile("[\xa0\u2000-\u200a\u202f]")
_ACCENTED = re.compile("[A-Za-z][\u0300-\u036f]{1,3}")
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u034f\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\ufffc]"
    r"|(?<![^\x00-\xff])[\u200c\u200d]+"  # Joiners mean something only in other scripts and in emoji.
)


def visible(text: str) -> str:
    text = _SPACE.sub(" ", _LINE_BREAK.sub("\n", text))
    return _ACCENTED.sub(lambda letter: unicodedata.normalize("NFC", letter[0]), _INVISIBLE.sub("", text))


def one_line(text: str) -> str:
    return " ".join(visible(text).split())
