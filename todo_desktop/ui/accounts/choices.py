"""The wizard's last step: what to read, and which other addresses are the user's."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QListWidget, QListWidgetItem, QWidget

from todo_desktop.core.accounts import ALL_DAYS, Account, Survey
from todo_desktop.ui.accounts.fields import Field, text_input
from todo_desktop.ui.widgets import column, one_line, row

_PERIODS = {7: "One week", 30: "30 days", 90: "Three months", 365: "One year", ALL_DAYS: "Everything"}
_MOST_ROWS = 5


class Ticks(QListWidget):
    def __init__(self, names: Iterable[str], ticked: Collection[str]) -> None:
        super().__init__()
        for name in dict.fromkeys([*ticked, *names]):
            item = QListWidgetItem(one_line(name), self)
            item.setData(Qt.ItemDataRole.UserRole, name)
            item.setCheckState(Qt.CheckState.Checked if name in ticked else Qt.CheckState.Unchecked)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.ensurePolished()
        self.setFixedHeight(self.sizeHintForRow(0) * min(self.count(), _MOST_ROWS) + 2 * self.frameWidth())

    def ticked(self) -> tuple[str, ...]:
        items = (self.item(index) for index in range(self.count()))
        return tuple(
            item.data(Qt.ItemDataRole.UserRole) for item in items if item.checkState() == Qt.CheckState.Checked
        )


class ChoicesForm(QWidget):
    def __init__(self, account: Account, survey: Survey) -> None:
        super().__init__()
        self._account, self._found = account, survey.sent
        self.period = QComboBox()
        for days, name in sorted(({account.days: f"{account.days:,} days"} | _PERIODS).items()):
            self.period.addItem(name, days)
        self.period.setCurrentIndex(self.period.findData(account.days))
        self.sent = QComboBox(placeholderText="Not found: pick one", minimumContentsLength=10)
        self.sent.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        for name in dict.fromkeys(filter(None, [*survey.folders, survey.sent])):
            self.sent.addItem(one_line(name), name)
        self.sent.setCurrentIndex(self.sent.findData(survey.sent))
        self.aliases = Ticks(survey.proposed, account.aliases)
        self.other_aliases = text_input("Any other address of yours")
        self.other_aliases.setAccessibleName("Any other address of yours")
        self.folders = Ticks((name for name in survey.folders if name != survey.sent), account.folders)

        layout = column(row(Field("How far back", self.period), Field("Sent mail is in", self.sent)), spacing=12)
        if self.aliases.count():
            ticks = Field("You have also sent mail as these. Tick those that are you", self.aliases)
            layout.addLayout(column(ticks, self.other_aliases, spacing=6))
        else:
            layout.addWidget(Field("Your other addresses", self.other_aliases))
        if self.folders.count():
            layout.addWidget(Field("Besides the inbox and Sent, also read", self.folders))
        self.setLayout(layout)

    def account(self) -> Account:
        sent = self.sent.currentData()
        typed = filter(None, re.split(r"[\s,;]+", self.other_aliases.text()))
        return replace(
            self._account,
            days=self.period.currentData(),
            sent=self._account.sent if sent == self._found else sent,
            aliases=(*self.aliases.ticked(), *typed),
            folders=self.folders.ticked(),
        )
