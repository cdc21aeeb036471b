"""The mail beside the list."""

from dataclasses import replace
from datetime import date, datetime
from urllib.parse import unquote

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QTextDocument
from PySide6.QtWidgets import QApplication, QLabel, QWidget

from lhs_runtime.types import Action, Person, Span
from tests.core.letters import DANA, ME, TOM, mail, only

REQUEST = "Please send the budget by Friday."


def test_highlights_are_right_after_emoji(inbox, ui):
    assert ui.highlighted("trigger", "deadline") == [REQUEST]
    assert ui.highlighted("support") == ["The board meets soon."]
    assert ui.highlighted("deadline") == ["by Friday"]
    ui.press("J")
    assert ui.highlighted("trigger", "support", "deadline") == ["I'll book the room today."]


def test_the_trigger_is_scrolled_into_view(app, model, ui):
    model.finds(REQUEST, "recipient", "Send the budget")
    filler = "Some news of little weight, which is long enough to be wrapped onto a second line of the pane.\n\n" * 60
    app.intake.add([mail(DANA, ME, f"{filler}{REQUEST}\n\n{filler}")])
    ui.settle()
    text = ui.conversation.cards[0].text
    ui.wait(lambda: text.visibleRegion().boundingRect().contains(text.box(Span(len(filler), len(filler) + 9)).center()))
    assert ui.conversation.area.verticalScrollBar().value() > 1000


def test_will_do_is_one_item_with_both_sources_and_the_thread_is_a_key_away(app, model, ui):
    model.finds(REQUEST, "recipient", "Send Dana the budget")
    model.finds("Will do.", "sender", "Send Dana the budget")
    asked = mail(DANA, ME, REQUEST)
    agreed = mail(ME, DANA, "Will do.", after=asked)
    app.intake.add([asked, agreed, mail(DANA, ME, "Thanks!", after=agreed)])
    assert (ui.rows(), ui.highlighted("trigger")) == (["Send Dana the budget"], [REQUEST, "Will do."])
    assert len(ui.texts()) == 2
    ui.press("T")
    assert ui.texts() == [REQUEST, "Will do.", "Thanks!"]


def reply(app, model, inbox, text, change, **more):
    model.finds(text, change, "Send the budget", **more)
    sender, to = (ME, DANA) if change == "done" else (DANA, ME)
    app.intake.add([mail(sender, to, text, after=inbox[0])])


def test_a_delivery_looks_done_and_the_user_decides(inbox, ui, app, model):
    ui.press("A")
    reply(app, model, inbox, "Here is the budget.", "done")
    ui.move_to("budget")
    assert "Looks done" in ui.spoken() and ui.spoken().endswith("accepted")
    assert ui.highlighted("update") == ["Here is the budget."]
    ui.press("A 5")
    assert "Looks done" not in ui.spoken() and not ui.reader.notice.isVisible()


def test_a_cancellation_suggests_dismissal(inbox, ui, app, model):
    reply(app, model, inbox, "Never mind the budget.", "cancelled")
    assert "Looks cancelled" in ui.spoken() and "Dismiss" in ui.reader.notice.text()
    assert ui.highlighted("update") == ["Never mind the budget."]


def test_a_moved_deadline_shows_the_old_one(inbox, ui, app, model):
    reply(app, model, inbox, "The budget can wait a week.", "moved", due=date(2026, 5, 15))
    ui.settle()
    assert ui.reader.dates.text() == "Due Friday 15 May"
    assert ui.reader.notice.text() == "The deadline was moved from Friday 8 May."


def test_the_users_deadline_wins_over_a_move(inbox, ui, app, model):
    ui.press("Shift+D")
    ui.type("6 May")
    ui.press("Return")
    reply(app, model, inbox, "The budget can wait a week.", "moved", due=date(2026, 5, 15))
    ui.settle()
    assert ui.reader.dates.text() == "Due Wednesday 6 May"
    assert "Friday 15 May" in ui.reader.notice.text()


def test_a_new_title_does_not_freeze_the_deadline(inbox, ui, app, model):
    ui.press("E End S Return")
    reply(app, model, inbox, "The budget can wait a week.", "moved", due=date(2026, 5, 15))
    assert ui.spoken().startswith("Send the budgets, Asked by Dana Reyes, 15 May")


def test_something_long_awaited_offers_a_follow_up(inbox, ui, app, opened):
    ui.press("End")
    assert "Follow up?" not in ui.spoken()
    app.moment = datetime(2026, 5, 20)
    assert "Follow up?" in ui.spoken()
    ui.press("F")
    (link,) = opened
    assert link.startswith(f"mailto:{TOM.address}?") and "I'll return the drill." in unquote(link)


def test_open_in_mail_client(app, model, ui, opened):
    model.finds(REQUEST, "recipient", "Send the budget")
    app.intake.add(
        [mail(DANA, ME, REQUEST, message_id="a/b?c@example.org"), mail(TOM, ME, REQUEST, hours=0, message_id=None)]
    )
    ui.press("O J O")
    assert opened == ["mid:a%2Fb%3Fc@example.org"]
    assert "no Message-ID" in ui.toast()


def test_why_draws_the_strongest_actions(app, model, ui, monkeypatch):
    model.finds(REQUEST, "recipient", "Send the budget")
    actions = [Action("Dana", f"verb {n}", "", Span(0, 6), 0.1) for n in range(30)]
    actions.append(Action("Alex", "send", "the budget", Span(0, 6), 0.9))
    analyse = model.analyse
    monkeypatch.setattr(model, "analyse", lambda all: [replace(one, actions=tuple(actions)) for one in analyse(all)])
    app.intake.add([mail(DANA, ME, REQUEST)])
    graph = ui.conversation.graph
    assert ui.rows() and not graph.isVisible()
    ui.press("W")
    assert graph.isVisible() and graph.drawn == [*actions[:5], actions[-1]]
    assert "Alex → send → the budget (90%)" in graph.accessibleDescription()


def test_a_missed_sentence_becomes_a_todo(inbox, ui):
    ui.press("R J C")
    assert ui.board.editor.title.text() == "Bring cake"
    ui.press("Return 5")
    assert (ui.rows(), ui.highlighted("trigger")) == (["Bring cake"], ["Bring cake."])


def test_changing_the_source_sentences(inbox, ui):
    ui.press("R Down H")
    assert ui.highlighted("support") == ["The board meets soon.", "Bring cake."]
    ui.press("Up Up H")
    assert ui.highlighted("support") == ["Bring cake."]
    ui.press("J J Shift+H")
    assert ui.highlighted("trigger") == ["Bring cake."]
    ui.press("Esc Z Z Z")
    assert ui.highlighted("support") == ["The board meets soon."] and ui.board.list.hasFocus()


def test_mail_that_gave_nothing_can_be_reviewed(app, ui):
    app.intake.add(
        [
            mail(DANA, ME, "The fern looks dry.", subject="Fern"),
            mail(TOM, ME, "Away.", subject="Away", skipped="An automatic reply"),
        ]
    )
    ui.press("0 Shift+M J")
    assert ui.rows() == ["Fern", "Skipped", "Away"] and "An automatic reply" in ui.spoken()
    ui.press("Home Return C")
    ui.type("Water the fern")
    ui.press("Return 5")
    assert (ui.rows(), ui.highlighted("trigger")) == (["Water the fern"], ["The fern looks dry."])


def drop(ui, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) for path in paths])
    how = (
        Qt.DropAction.MoveAction | Qt.DropAction.CopyAction,
        data,
        Qt.MouseButton.LeftButton,
        Qt.KeyboardModifier.ShiftModifier,
    )
    QApplication.sendEvent(ui.window, QDragEnterEvent(QPointF(400, 300), *how))
    QApplication.sendEvent(ui.window, event := QDropEvent(QPointF(400, 300), *how))
    assert event.dropAction() == Qt.DropAction.CopyAction
    ui.settle()


def saved_mail(tmp_path, model):
    model.finds(REQUEST, "recipient", "Send the budget")
    path = tmp_path / "für dich.eml"
    path.write_text(f"From: {DANA.address}\nTo: {ME.address}\nSubject: Budget\n\n{REQUEST}\n")
    return path


def test_a_dropped_file_is_read_and_a_bad_one_is_named(ui, model, tmp_path):
    path = saved_mail(tmp_path, model)
    ui.press("8")
    drop(ui, path, tmp_path / "gone.eml")
    assert ui.selected() == ["Send the budget"]
    assert "found 1 to-do" in ui.toast() and "gone.eml" in ui.toast()
    drop(ui, path)
    assert ui.toast() == "That mail was here already."


def test_a_drop_asks_for_the_users_address_when_none_is_known(app, ui, model, tmp_path):
    app.intake.set_addresses(None, [])
    drop(ui, saved_mail(tmp_path, model))
    prompt = QApplication.activeModalWidget()
    ui.type("alex")
    ui.press("Return")
    ui.wait(lambda: "not a mail address" in prompt.note.text())
    ui.type("@example.com")
    ui.hit("Return")
    ui.wait(lambda: QApplication.activeModalWidget() is None)
    assert ui.rows() == ["Send the budget"] and only(app).kind == "request"


def test_mail_that_looks_like_markup_or_escapes_is_shown_as_text(app, model, ui):
    odd = "<b>bold</b> <img src='x.png'> &amp; \x1b[31m\u202e"
    shown = odd.replace("\x1b", "�").replace("\u202e", "�")
    model.finds(f"Do {odd}.", "recipient", odd, due=date(2026, 5, 5))
    app.intake.add([mail(Person(odd, "odd@example.org"), ME, f"{odd}\r\nDo {odd}.", subject=odd)])
    ui.press("A 2 W")
    assert ui.highlighted("trigger") == [f"Do {shown}."]
    labels = [label for label in ui.window.findChildren(QLabel) if "bold" in label.text()]
    assert len(labels) >= 5
    assert all(label.textFormat() == Qt.TextFormat.PlainText and shown in label.text() for label in labels)
    tips = [widget.toolTip() for widget in ui.window.findChildren(QWidget) if "bold" in widget.toolTip()]
    for tip in [*tips, ui.board.list.currentIndex().data(Qt.ItemDataRole.ToolTipRole)]:
        document = QTextDocument()
        document.setHtml(tip)
        assert shown in document.toPlainText()
    menu = ui.desktop.tray.menu
    ui.wait(lambda: any(shown.replace("&", "&&") in action.text() for action in menu.actions()))
