"""Clearing the list, by keyboard."""

import threading
from datetime import date, datetime

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.core.letters import DANA, ME, TOM, everything, mail
from todo_desktop.core import App, View
from todo_desktop.errors import UserError
from todo_desktop.ui import pages

ALL = BUDGET, ROOM, DRILL = ["Send the budget", "Book the room", "Return the drill"]


def todo(app, title):
    return next(each for each in everything(app) if each.title == title)


def suggest(app, model, number):
    for n in range(number):
        model.finds(f"Do job {n}.", "recipient", f"Job {n}")
    app.intake.add([mail(DANA, ME, f"Do job {n}.", hours=-n) for n in range(number)])


def test_accepted_todos_go_to_their_views(inbox, ui):
    assert (ui.rows(), ui.counts()) == (ALL, {"To review": 3})
    ui.press("A A A")
    assert ui.rows() == []
    assert ui.board.empty.isVisible() and ui.board.empty.title.text() == "All caught up"
    assert ui.counts() == {"Today": 1, "Upcoming": 1, "I promised": 1, "Asked of me": 1, "Waiting on others": 1}
    views = {"2": ["Overdue", ROOM], "3": ["Within a week", BUDGET], "4": [ROOM], "5": [BUDGET], "6": [DRILL]}
    for key, rows in views.items():
        ui.press(key)
        assert (ui.rows(), ui.selected()) == (rows, rows[-1:])


def test_a_row_tells_the_title_the_person_and_the_deadline(inbox, ui):
    assert ui.spoken() == "Send the budget, Asked by Dana Reyes, Friday, suggested"
    ui.press("Down")
    assert ui.spoken() == "Book the room, Promised to Dana Reyes, Overdue · Yesterday, suggested"


@pytest.mark.parametrize(
    ("keys", "page"),
    [("A", "5"), ("D", "8"), ("X", "9"), ("Del", "9"), ("Shift+X 2", "9"), ("S 1", "7"), ("S Return", "7")],
)
def test_each_decision_moves_on_and_can_be_undone(inbox, ui, keys, page):
    ui.press(keys)
    assert (ui.rows(), ui.selected()) == ([ROOM, DRILL], [ROOM])
    assert BUDGET in ui.toast()
    ui.press(page)
    assert ui.rows() == [BUDGET]
    ui.press("1 Z")
    assert (ui.rows(), ui.selected(), ui.counts()) == (ALL, [BUDGET], {"To review": 3})


def test_the_reason_for_a_dismissal_is_kept(inbox, ui, app):
    ui.press("Shift+X 1 Shift+X 2 Shift+X Down Down Return")
    assert [todo(app, title).reason for title in ALL] == ["not_a_todo", "not_mine", "already_done"]


def test_keys_that_outrun_the_store_each_act_on_their_own_todo(app, model, ui):
    suggest(app, model, 20)
    ui.settle()
    store_is_slow = threading.Event()
    ui.session.background.run(store_is_slow.wait)
    ui.hit("A D X A " * 5)
    store_is_slow.set()
    assert ui.rows() == []
    assert [todo(app, f"Job {n}").state for n in range(20)] == ["accepted", "done", "dismissed", "accepted"] * 5


def test_several_at_once_are_one_step_of_undo(inbox, ui):
    ui.press("J Shift+J")
    assert ui.reader.title.text() == "2 to-dos selected"
    ui.press("D")
    assert (ui.rows(), ui.toast()) == ([BUDGET], "Completed 2 to-dos")
    ui.press("Ctrl+Z")
    assert ui.selected() == [ROOM, DRILL]
    ui.press("Z")
    assert ui.toast() == "There is nothing to undo."


def test_a_long_list_loads_as_it_is_scrolled_and_select_all_means_all(app, model, ui):
    suggest(app, model, 2 * pages.BATCH + 5)
    assert len(ui.rows()) == pages.BATCH
    ui.board.list.scrollToBottom()
    assert len(ui.rows()) == 2 * pages.BATCH
    ui.press("Ctrl+A A")
    assert ui.counts() == {"Asked of me": 2 * pages.BATCH + 5}
    ui.press("5 End")
    assert ui.selected() == [f"Job {2 * pages.BATCH + 4}"]


def test_editing_in_place(inbox, ui, app):
    ui.press("E")
    ui.type("Add up and send 2 budgets")
    ui.press("Tab")
    ui.type("20 May")
    assert ui.board.editor.due.preview.text() == "Wednesday 20 May"
    ui.press("Tab Down Return")
    edited = todo(app, "Add up and send 2 budgets")
    assert (edited.due, edited.kind, edited.state) == (date(2026, 5, 20), "waiting", "suggested")
    assert ui.selected() == [edited.title] and ui.board.list.hasFocus()
    ui.press("Z")
    assert ui.rows() == ALL


def test_a_deadline_is_typed_in_words_or_cleared(inbox, ui, app):
    ui.press("Shift+D")
    ui.type("next fri")
    ui.press("Return")
    assert todo(app, BUDGET).due == date(2026, 5, 15)
    ui.press("Shift+D Backspace Return")
    assert todo(app, BUDGET).due is None


def test_a_deadline_that_is_refused_loses_nothing(inbox, ui):
    ui.press("Return")
    ui.type("Send the plan")
    ui.press("Tab")
    ui.type("whenever")
    ui.press("Return")
    assert "whenever" in ui.board.editor.due.preview.text()
    ui.press("Ctrl+A Backspace Return")
    assert ui.rows()[0] == "Send the plan"


def test_escape_gives_up_an_edit_and_no_key_is_a_command_meanwhile(inbox, ui, app):
    ui.press("E X Tab Tab D 2 Esc")
    assert (ui.rows(), ui.board.editor, app.triage.undoable()) == (ALL, None, None)


def test_new_mail_disturbs_neither_the_selection_nor_an_edit(inbox, ui, app, model):
    ui.press("J E")
    ui.type("Book the hall")
    model.finds("Call me.", "recipient", "Call Tom")
    app.intake.add([mail(TOM, ME, "Call me.", hours=9)])
    ui.press("Return")
    assert (ui.rows(), ui.selected()) == (["Call Tom", BUDGET, "Book the hall", DRILL], ["Book the hall"])


def test_adding_by_hand_takes_after_the_page(ui, app):
    ui.press("2 N")
    ui.type("Water the plants")
    ui.press("Return")
    assert (ui.rows(), ui.selected()) == (["Due today", "Water the plants"], ["Water the plants"])
    assert ui.toast() == "Added “Water the plants” to I promised"
    ui.press("N Esc N Return Z")
    assert ui.rows() == everything(app) == []


def test_a_snooze_ends_by_itself(inbox, ui, app):
    ui.press("S 4")
    ui.type("thursday")
    ui.hit("Return")
    ui.wait(lambda: QApplication.activeModalWidget() is None)
    assert ui.rows() == [ROOM, DRILL]
    app.moment = datetime(2026, 5, 7, 0, 1)
    ui.session.poll()
    assert ui.rows() == ALL


def test_a_snoozed_todo_can_be_woken(inbox, ui):
    ui.press("S 2 7")
    assert "Back Monday" in ui.spoken()
    ui.press("S 5 1")
    assert ui.rows() == ALL


def test_a_done_todo_can_be_reopened(inbox, ui):
    ui.press("D 8 A 5")
    assert ui.rows() == [BUDGET]


def test_muting_hides_a_senders_suggestions(inbox, ui, app):
    ui.press("End M")
    assert (ui.rows(), app.triage.muted()) == ([BUDGET, ROOM], [TOM.address])
    ui.press("Z")
    assert ui.rows() == ALL


def test_maybe_is_folded_below(inbox, ui, app, model):
    model.finds("Perhaps call.", "recipient", "Call Tom", maybe=True)
    app.intake.add([mail(TOM, ME, "Perhaps call.")])
    assert ui.rows() == [*ALL, "Maybe"]
    ui.press("End Return")
    assert ui.rows() == [*ALL, "Maybe", "Call Tom"]
    ui.press("Shift+M K D")
    assert (ui.rows(), ui.selected()) == ([BUDGET, ROOM, "Maybe"], [ROOM])
    ui.press("Shift+M J A 5")
    assert ui.rows() == ["Call Tom"]


def test_search_looks_everywhere_and_escape_returns(inbox, ui):
    ui.press("D 6 /")
    ui.type("dana board")
    assert ui.rows() == [BUDGET]
    ui.press("Down A")
    assert ui.spoken().endswith("accepted")
    ui.press("Esc")
    assert (ui.board.page.title, ui.window.sidebar.search.text()) == ("Waiting on others", "")


def test_the_ring_accepts_and_then_completes(inbox, ui, app):
    for page, state in (("1", "accepted"), ("5", "done")):
        ui.press(page)
        QTest.mouseClick(ui.board.list.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(32, 18))
        ui.settle()
        assert todo(app, BUDGET).state == state


def test_a_change_by_another_process_shows(inbox, ui, home, model):
    with App(home, model=model) as other:
        other.triage.done([other.todos.view(View.REVIEW)[0].id])
    ui.wait(lambda: ui.rows() == [ROOM, DRILL])


@pytest.mark.parametrize(
    ("error", "shown"), [(UserError("The disk is full."), "The disk is full."), (KeyError("private"), "KeyError")]
)
def test_a_change_that_fails_says_so_and_puts_the_row_back(inbox, ui, app, monkeypatch, caplog, error, shown):
    def fail(_):
        raise error

    monkeypatch.setattr(app.triage, "done", fail)
    ui.press("D")
    assert shown in ui.toast() and ui.rows() == ALL
    assert "private" not in caplog.text + ui.toast()


def test_the_windows_thread_never_touches_the_store(inbox, ui, app, monkeypatch):
    threads = set()
    for name in ("read", "write"):
        real = getattr(app.store, name)
        monkeypatch.setattr(app.store, name, lambda real=real: threads.add(threading.current_thread()) or real())
    ui.press("T W R J H Esc E Tab 1 Esc A S 1 M Z 2 0 / A Esc Ctrl+R Ctrl+P Ctrl+, Esc")
    assert threads and threading.main_thread() not in threads


def test_the_mouse_can_be_used_while_an_edit_is_open(inbox, ui, app):
    ui.press("E")
    ui.type("Send the plan")
    ui.window.commands["accept"].trigger()
    ui.settle()
    ui.window.sidebar.search.setFocus()
    for letter in "send":
        ui.type(letter)
    assert ui.rows() == ["Send the plan"] and todo(app, "Send the plan").state == "accepted"


def test_a_key_right_after_a_change_of_page_does_not_act_on_the_page_before(inbox, ui):
    ui.settle()
    ui.hit("2 D")
    assert ui.counts() == {"To review": 3}


def test_a_row_keeps_its_height_where_a_heading_or_the_editor_was(inbox, ui):
    ui.settle()
    height = ui.board.list.rowHeight(0)
    ui.press("A 3 N Esc 1 J E Esc")
    assert [ui.board.list.rowHeight(number) for number in range(2)] == [height, height]
