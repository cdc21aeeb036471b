"""The mail behind the selected row, and the picking of its sentences."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QPoint, QRect, Qt, QTimer, Signal
from PySide6.QtWidgets import QScrollArea, QWidget

from lhs_runtime.types import Span
from todo_desktop.core import App, StoredMessage, Todo
from todo_desktop.ui import wording
from todo_desktop.ui.commands import Commands
from todo_desktop.ui.graph import ActionGraph
from todo_desktop.ui.message_card import Letter, MessageCard
from todo_desktop.ui.widgets import ElidedLabel, Label, column, frame, row


class Reading(NamedTuple):
    about: Todo | StoredMessage
    letters: list[Letter]
    thread_length: int


def _origin(about: Todo | StoredMessage) -> int | None:
    return about.message if isinstance(about, Todo) else about.id


def read(app: App, about: Todo | StoredMessage, whole_thread: bool) -> Reading:
    """Without `whole_thread`, only the messages that a to-do rests on."""
    if (origin := _origin(about)) is None:
        return Reading(about, [], 0)
    sources = app.todos.sources([about.id]).get(about.id, []) if isinstance(about, Todo) else []
    wanted = {origin, *(source.message for source in sources)}
    thread, mine = app.mailbox.thread(origin), app.intake.addresses()
    letters = [
        Letter(
            stored,
            [source for source in sources if source.message == stored.id],
            app.mailbox.sentences(stored.id),
            stored.message.sender.address in mine,
            wording.short_date(stored.message.date, app.now()) if stored.message.date else "",
        )
        for stored in thread
        if whole_thread or stored.id in wanted
    ]
    return Reading(about, letters, len(thread))


class Conversation(QWidget):
    picked = Signal()
    """The selection in the text has changed."""

    def __init__(self, commands: Commands) -> None:
        super().__init__()
        self.reading: Reading | None = None
        self.cards: list[MessageCard] = []
        """Those in use. The rest of `_made` wait, hidden, since making a card takes longer than filling it."""
        self._made: list[MessageCard] = []
        self._aim: Callable[[], QRect] | None = None
        self._subject = ElidedLabel("section")
        self._thread = commands.button("thread", "flat", icon="thread")
        self._why = commands.button("why", "flat", icon="why")
        self._open = commands.button("open", "flat", "", "open")
        self._stack = column(spacing=10)
        self.graph = ActionGraph()
        self._reason = Label(role="muted", wrap=True)
        self.why = frame(column(Label("Why?", "strong"), self._reason, self.graph, margins=(16, 14, 16, 12)), "card")
        self.why.hide()
        self._content = QWidget()
        self._content.setObjectName("content")
        self._content.setLayout(column(self._stack, self.why, None, spacing=10, margins=(20, 0, 20, 16)))
        self.area = QScrollArea(widgetResizable=True)
        self.area.setWidget(self._content)
        self.area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # The text's height is known only after it is laid out, so the aim is held until the user scrolls.
        self.area.verticalScrollBar().rangeChanged.connect(self._scroll_soon)
        self.area.verticalScrollBar().actionTriggered.connect(lambda: self._look_at(None))
        tools = row(self._subject, self._thread, self._why, self._open, spacing=2, margins=(20, 0, 18, 0))
        self.setLayout(column(tools, self.area, spacing=6))

    def show_reading(self, reading: Reading) -> None:
        before, self.reading = self.reading, reading
        while len(self._made) < len(reading.letters):
            self._add_card()
        self.cards = self._made[: len(reading.letters)]
        for card, letter in zip(self.cards, reading.letters, strict=True):
            card.show_letter(letter)
        for number, card in enumerate(self._made):
            card.setVisible(number < len(self.cards))
        self.setVisible(bool(self.cards))
        if not self.cards:
            return
        whole = len(self.cards) == reading.thread_length
        self._subject.setText(reading.letters[0].stored.message.subject or "(no subject)")
        self._thread.setText(
            wording.count(reading.thread_length, "message") if whole else f"Show all {reading.thread_length}"
        )
        self._thread.setVisible(reading.thread_length > 1)
        self._explain()
        if before is None or _identity(before) != _identity(reading):
            self.unpick()
            self.area.verticalScrollBar().setValue(0)
            self._look_at(partial(self._box, *self._key_sentence()))

    def clear(self) -> None:
        self.unpick()
        self.reading, self.cards = None, []
        self.hide()

    def toggle_why(self) -> None:
        self.why.setVisible(self.why.isHidden())
        if self.cards:
            self._look_at(partial(self._box, *self._key_sentence()) if self.why.isHidden() else self.why.geometry)

    def main_letter(self) -> Letter | None:
        """The message that is being picked from, or else the one that matters most now."""
        return (self._picking() or self._key_sentence()[0]).letter if self.cards else None

    def selection(self) -> tuple[Letter, Span] | None:
        card = self._picking()
        span = card.text.selection() if card else None
        return (card.letter, span) if card and card.letter and span else None

    @property
    def has_focus(self) -> bool:
        return any(card.text.hasFocus() for card in self.cards)

    def start_picking(self) -> None:
        if self.cards:
            self._pick(*self._key_sentence())

    def step(self, step: int) -> None:
        """Selects the next or the previous sentence, which may be in another message."""
        sentences = [(n, span) for n, card in enumerate(self.cards) if card.letter for span in card.letter.sentences]
        card = self._picking()
        if card is None or (chosen := card.text.selection()) is None:
            self.start_picking()
            return
        here = self.cards.index(card), chosen.start
        beyond = [
            (n, span) for n, span in sentences if ((n, span.start) > here if step > 0 else (n, span.start) < here)
        ]
        if beyond:
            number, span = beyond[0 if step > 0 else -1]
            self._pick(self.cards[number], span)

    def unpick(self, but: MessageCard | None = None) -> None:
        for card in self._made:
            if card is not but and card.text.textCursor().hasSelection():
                card.text.select(Span(0, 0))

    def _add_card(self) -> None:
        card = MessageCard()
        card.text.stepped.connect(self.step)
        card.text.selectionChanged.connect(partial(self._selected_in, card))
        self._made.append(card)
        self._stack.addWidget(card)

    def _selected_in(self, card: MessageCard) -> None:
        if card.text.textCursor().hasSelection():
            self.unpick(but=card)
        self.picked.emit()

    def _picking(self) -> MessageCard | None:
        return next((card for card in self.cards if card.text.textCursor().hasSelection()), None)

    def _pick(self, card: MessageCard, span: Span) -> None:
        card.text.setFocus()
        card.text.select(span)
        self._look_at(partial(self._box, card, span))

    def _key_sentence(self) -> tuple[MessageCard, Span]:
        """The news that awaits an answer, or else the first trigger, or else the start of the message."""
        assert self.reading
        about = self.reading.about
        pairs = list(zip(self.cards, self.reading.letters, strict=True))
        sources = [(card, source) for card, letter in pairs for source in letter.sources]
        news = (
            [pair for pair in reversed(sources) if pair[1].role == "update"]
            if isinstance(about, Todo) and about.news
            else []
        )
        if found := news or sources:
            return found[0][0], found[0][1].span
        card, letter = next((pair for pair in pairs if pair[1].stored.id == _origin(about)), pairs[0])
        return card, letter.sentences[0] if letter.sentences else Span(0, 0)

    def _explain(self) -> None:
        assert self.reading
        about = self.reading.about
        stored = next((each.stored for each in self.reading.letters if each.stored.id == _origin(about)), None)
        actions = stored.actions if stored else ()
        if not isinstance(about, Todo):
            verdict = (
                f"The model did not read this message: {about.skipped}"
                if about.skipped
                else "The model found nothing here for you to do or wait for."
            )
        elif about.confidence < 1:
            verdict = f"The model scored the highlighted sentence {about.confidence:.2f}."
        else:
            verdict = "This to-do rests on the highlighted sentence."
        self._reason.setText(f"{verdict} The actions in colour weighed most." if actions else verdict)
        self.graph.show_actions(actions)
        self.graph.setVisible(bool(actions))

    def _box(self, card: MessageCard, span: Span) -> QRect:
        return card.text.box(span).translated(card.text.mapTo(self._content, QPoint()))

    def _look_at(self, aim: Callable[[], QRect] | None) -> None:
        self._aim = aim
        self._scroll_soon()

    def _scroll_soon(self) -> None:
        QTimer.singleShot(0, self, self._scroll)

    def _scroll(self) -> None:
        if self._aim and self.cards:
            box = self._aim()
            self.area.ensureVisible(0, box.bottom(), 0, 60)
            self.area.ensureVisible(0, box.top(), 0, 90)


def _identity(reading: Reading) -> tuple[type, int, int]:
    return type(reading.about), reading.about.id, len(reading.letters)
