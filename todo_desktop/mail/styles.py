"""As much of CSS as it takes to tell what a reader cannot see."""

import re
from collections.abc import Mapping
from typing import NamedTuple, Self

Style = dict[str, str]
Attributes = Mapping[str, str | None]

_PROPERTY = re.compile(
    r"(?<![\w-])(display|visibility|opacity|overflow|(?:max-)?(?:height|width)|font-size|color|background(?:-color|-image)?"
    r"|white-space|margin(?:-bottom)?|left|top|text-indent)\s*+:\s*+([^;!]*+)"
)
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
_SELECTOR = re.compile(r"[a-z0-9]*+[.#][\w-]++")
_ZERO = re.compile(r"0*\.?0+(?:[a-z]+|%)?")
_TINY = re.compile(r"0*\.?0+(?:[a-z]+|%)?|(?:0?\.\d+|1)p[xt]")
_OFF_SCREEN = re.compile(r"-\d{4,}\D*")
_NAMED_COLOURS = {"white": "#ffffff", "black": "#000000"}


def _declarations(css: str) -> Style:
    return {name: value.strip() for name, value in _PROPERTY.findall(css)}


class StyleSheet:
    """The rules for one class or id. Those inside `@media` are for some other screen."""

    def __init__(self, css: str) -> None:
        self._rules: dict[str, Style] = {}
        depth, selectors = 0, ""
        for content, brace in re.findall(r"([^{}]*+)([{}]|\Z)", _COMMENT.sub("", css.lower())):
            if brace == "{":
                selectors = "" if depth else content.rpartition(";")[2]
                depth += 1
            elif depth:
                style = _declarations(content)
                for selector in filter(_SELECTOR.fullmatch, map(str.strip, selectors.split(","))):
                    self._rules.setdefault(selector, {}).update(style)
                depth, selectors = depth - 1, ""

    def style_of(self, tag: str, attributes: Attributes) -> Style:
        style: Style = {}
        if not attributes:
            return style
        for attribute, name in (("color", "color"), ("bgcolor", "background"), ("background", "background-image")):
            if value := attributes.get(attribute):
                style[name] = value.lower()
        if self._rules:
            names = [f".{name}" for name in (attributes.get("class") or "").lower().split()]
            for name in (*names, f"#{attributes.get('id') or ''}".lower()):
                style |= self._rules.get(name, {}) | self._rules.get(tag + name, {})
        return style | _declarations((attributes.get("style") or "").lower())


def is_hidden(style: Style) -> bool:
    """Whether an element with this style is out of sight with all that it holds."""
    sizes = (style.get(name, "") for name in ("height", "max-height", "width", "max-width"))
    return bool(style) and bool(
        style.get("display") == "none"
        or style.get("visibility") in ("hidden", "collapse")
        or _ZERO.fullmatch(style.get("opacity", "")[:20])
        or (style.get("overflow") == "hidden" and any(_TINY.fullmatch(size[:20]) for size in sizes))
        or any(_OFF_SCREEN.fullmatch(style.get(name, "")) for name in ("left", "top", "text-indent"))
    )


class Ink(NamedTuple):
    """What text inherits, and an element further in may set again."""

    tiny: bool = False
    colour: str | None = None
    paper: str | None = None
    """The colour behind it, if known."""

    @property
    def legible(self) -> bool:
        return not self.tiny and self.colour != "transparent" and (self.colour is None or self.colour != self.paper)

    def under(self, style: Style) -> Self:
        if not style:
            return self
        tiny = bool(_TINY.fullmatch(style["font-size"][:20])) if "font-size" in style else self.tiny
        paper = style.get("background-image") or style.get("background-color") or style.get("background")
        return type(self)(tiny, _colour(style.get("color")) or self.colour, _colour(paper) or self.paper)


def _colour(value: str | None) -> str | None:
    if value and re.fullmatch(r"#[0-9a-f]{3}", value):
        return "#" + "".join(2 * digit for digit in value[1:])
    if value and (rgb := re.fullmatch(r"rgb\((\d{1,3}), ?(\d{1,3}), ?(\d{1,3})\)", value)):
        return "#" + "".join(f"{int(part):02x}" for part in rgb.groups())
    return value and _NAMED_COLOURS.get(value, value)
