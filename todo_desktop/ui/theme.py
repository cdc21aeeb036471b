"""The light and dark looks: colours, fonts and the style sheet."""

from dataclasses import asdict, dataclass
from importlib.resources import files
from pathlib import Path
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication


@dataclass(frozen=True, slots=True, kw_only=True)
class Colors:
    page: str
    panel: str
    card: str
    line: str
    outline: str
    hover: str
    selected: str
    text: str
    muted: str
    accent: str
    button: str
    on_button: str
    red: str
    amber: str
    green: str
    teal: str
    violet: str
    trigger: str
    support: str
    deadline: str
    news: str


LIGHT = Colors(
    page="#ffffff", panel="#f5f6f8", card="#ffffff", line="#e2e4e9", outline="#868d9a", hover="#eceef2",
    selected="#e3ecfd", text="#1b1e24", muted="#5d6470", accent="#1f5bd0", button="#2563d9", on_button="#ffffff",
    red="#bf2a22", amber="#915800", green="#187340", teal="#0b6f7a", violet="#6d45c9",
    trigger="#ffe9a3", support="#fff7dc", deadline="#ffc58f", news="#d2f2dc",
)  # fmt: skip
DARK = Colors(
    page="#1e2025", panel="#17181c", card="#25282e", line="#33363e", outline="#7c8390", hover="#2a2d34",
    selected="#26344f", text="#e9ebef", muted="#a3aab6", accent="#84b0ff", button="#2f6be0", on_button="#ffffff",
    red="#ff8f85", amber="#f0b74f", green="#62cf8e", teal="#5cc9d4", violet="#b9a0ff",
    trigger="#5b4b14", support="#3a3520", deadline="#8a4a12", news="#1f4a31",
)  # fmt: skip


def colors() -> Colors:
    """The colours in use."""
    return DARK if QGuiApplication.palette().window().color().lightness() < 128 else LIGHT


def color(name: str) -> QColor:
    return QColor(getattr(colors(), name))


def font(scale: float = 1.0, weight: QFont.Weight = QFont.Weight.Normal) -> QFont:
    """Sizes are relative to the system's font, which the user may have enlarged."""
    scaled = QGuiApplication.font()
    scaled.setPointSizeF(scaled.pointSizeF() * scale)
    scaled.setWeight(weight)
    return scaled


def apply_theme(choice: str = "system") -> None:
    """`choice` is "system", "light" or "dark"."""
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    system_is_dark = application.styleHints().colorScheme() == Qt.ColorScheme.Dark
    chosen = DARK if choice == "dark" or (choice == "system" and system_is_dark) else LIGHT
    if not application.styleSheet():
        application.setStyle("Fusion")
        application.setFont(_base_font(application.font()))
    elif chosen is colors():
        return
    size = application.font().pointSizeF()
    sheet = Template((files(__package__) / "style.qss").read_text(encoding="utf-8")).substitute(
        asdict(chosen),
        icons=Path(str(files("todo_resources") / "icons")).as_posix(),
        small=f"{size * 0.9:.1f}pt",
        large=f"{size * 1.35:.1f}pt",
        huge=f"{size * 1.8:.1f}pt",
    )
    application.setPalette(_palette(chosen))
    application.setStyleSheet(sheet)


def _base_font(system: QFont) -> QFont:
    if system.family() in ("Sans Serif", "DejaVu Sans"):  # Qt's stand-ins, where no desktop has chosen a font.
        system.setFamilies(["Inter", "Noto Sans", system.family()])
        system.setPointSizeF(max(system.pointSizeF(), 10))
    return system


def _palette(chosen: Colors) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(chosen.card), QColor(chosen.page))
    for value, roles in (
        (chosen.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (chosen.card, (role.Base, role.ToolTipBase)),
        (chosen.panel, (role.AlternateBase,)),
        (chosen.muted, (role.PlaceholderText,)),
        (chosen.button, (role.Highlight, role.Accent)),
        (chosen.on_button, (role.HighlightedText,)),
        (chosen.accent, (role.Link,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(value))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(chosen.outline))
    return palette
