"""A dialog that goes through a few steps, as signing in to a server does."""

from collections.abc import Callable
from textwrap import fill

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QDialog, QLayout, QProgressBar, QSpacerItem, QWidget

from todo_desktop.core.accounts import UntrustedCertificate
from todo_desktop.ui.background import Background
from todo_desktop.ui.widgets import Button, Label, column, frame, row, set_role

Action = Callable[[], object]


class StepDialog(QDialog):
    def __init__(self, parent: QWidget | None, first: QWidget) -> None:
        super().__init__(parent)
        self.background = Background(self, failed=self._fail)
        self._forward: Action = self.accept
        self._backward: Action = self.reject
        self.heading = Label(role="heading", wrap=True)
        self.intro = Label(role="muted", wrap=True)
        self.step = first
        self.message = Label(wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._progress = QProgressBar(minimum=0, maximum=0, textVisible=False)
        self._progress.setAccessibleName("Working")
        self.back = Button("Cancel", lambda: self._backward())
        self.next = Button("Connect", lambda: self._forward(), "primary")
        self._steps = column(first)
        buttons = row(None, self.back, self.next)
        layout = column(self.heading, self.intro, 8, self._steps, 4, self.message, self._progress, 4, buttons)
        layout.setContentsMargins(28, 24, 28, 20)
        layout.addItem(QSpacerItem(36 * self.fontMetrics().horizontalAdvance("M"), 0))
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.setLayout(layout)

    def _show(
        self, heading: str, intro: str, step: QWidget, action: str, forward: Action, back: Action | None = None
    ) -> None:
        if step is not self.step:
            self.step.hide()
            self._steps.replaceWidget(self.step, step)
            self.step = step
            step.show()
        self.heading.setText(heading)
        self.intro.setText(intro)
        self.back.setText("Back" if back else "Cancel")
        self.next.setText(action)
        self.next.setDefault(True)
        self._forward, self._backward = forward, back or self.reject
        self._say("", busy=False)

    def _show_certificate(self, refusal: UntrustedCertificate, trust: Callable[[str], object], back: Action) -> None:
        """`trust` gets the fingerprint."""
        certificate = refusal.certificate
        fingerprint = Label(fill(certificate.fingerprint.replace(":", " "), 48))
        fingerprint.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        facts = column(spacing=2, margins=(14, 12, 14, 4))
        for caption, value in (
            ("Issued to", Label(certificate.subject, wrap=True)),
            ("Issued by", Label(certificate.issuer, wrap=True)),
            ("Expires", Label(certificate.expires.isoformat())),
            ("SHA-256 fingerprint", fingerprint),
        ):
            value.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            facts.addLayout(column(Label(caption, "section"), value, 8, spacing=2))
        advice = "Trust it only if you know this fingerprint to be your server's. No other will then be accepted."
        intro, card = f"{refusal}\n\n{advice}", frame(facts, "card")
        self._show(
            "Is this your server?", intro, card, "Trust and connect", lambda: trust(certificate.fingerprint), back
        )
        self.back.setDefault(True)  # A second Enter must not trust a stranger.
        self.back.setFocus()

    def _work(self, text: str) -> None:
        self._say(text, busy=True)

    def _fail(self, text: str) -> None:
        self._say(text, busy=False)
        set_role(self.message, "error")

    def _say(self, text: str, *, busy: bool) -> None:
        set_role(self.message, "muted")
        self.message.setText(text)
        self.message.setVisible(bool(text))
        self._progress.setVisible(busy)
        self.step.setEnabled(not busy)
        self.next.setEnabled(not busy)
