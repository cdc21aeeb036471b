"""What the people in a message's headers are called, and where its text names them."""

import re

from anyascii import anyascii

from lhs_runtime.types import Person

_ASIDE = re.compile(r"[(<\[].*|\S*@\S*")
_HONORIFICS = frozenset({"mr", "mrs", "ms", "miss", "dr", "prof", "capt", "rev", "sir", "jr", "sr", "phd"})
_AUTOMATIC = re.compile(r"no.?reply|not.?reply|notif|alert|mailer|news|automat|bounce")
_LETTERS = re.compile(r"[a-z]+")
_NICKNAMES = {
    "robert": "bob bobby", "william": "bill billy", "james": "jim jimmy jamie", "richard": "rick dick",
    "michael": "mike", "thomas": "tom", "david": "dave", "joseph": "joe", "stephen": "steve",
    "elizabeth": "liz beth", "margaret": "maggie peggy", "katherine": "kate katie kathy",
    "catherine": "cathy kate", "andrew": "andy drew", "anthony": "tony", "edward": "ed ted",
    "charles": "charlie chuck", "susan": "sue", "rebecca": "becky", "nicholas": "nick",
    "lawrence": "larry", "gerald": "jerry", "jennifer": "jenny", "deborah": "debbie",
}  # fmt: skip
_COMMON_WORDS = frozenset(
    {"the", "and", "all", "can", "will", "may", "her", "are", "man", "mar", "jan", "jul", "car", "for", "let"}
)


def name_words(person: Person) -> list[str]:
    """Given name first, without honorifics. The address stands in for a missing name."""
    family, _, given = _ASIDE.sub("", person.name[:200]).partition(",")
    words = [word.strip("'\",") for word in f"{given} {family}".split()]
    words = [word for word in words if word and word.lower().rstrip(".") not in _HONORIFICS]
    local = person.address.partition("@")[0]
    return (words or [part.capitalize() for part in re.findall(r"[^\W\d_]+", local)] or ["Someone"])[:4]


def given_name(person: Person) -> str:
    words = name_words(person)
    return next((word for word in words if len(word.rstrip(".")) > 1), words[0])


def is_automatic(person: Person) -> bool:
    return bool(_AUTOMATIC.search(person.address.partition("@")[0]))


def calling_names(person: Person) -> set[str]:
    """The keys, as `name_keys` makes them, of the words that may address this person."""
    given = "".join(name_keys(given_name(person))[:1])
    names = {key for word in name_words(person) for key in name_keys(word) if len(key) > 1}
    shortened = {given[:length] for length in range(3, len(given))} - _COMMON_WORDS
    return names | shortened | set(_NICKNAMES.get(given, "").split())


def name_keys(word: str) -> list[str]:
    """A word's runs of letters, without case or accents."""
    return _LETTERS.findall(anyascii(word).lower())


def could_be_name(word: str) -> bool:
    """False for a word such as "will" in "I will", which only a capital makes a name."""
    return not (word.islower() and word.strip(".,") in _COMMON_WORDS)
