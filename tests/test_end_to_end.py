"""From mail on a real IMAP server, through the shipped model, to the real window."""

from contextlib import contextmanager
from datetime import datetime, timedelta
from email.message import EmailMessage
from email.utils import format_datetime, make_msgid

from tests.ui.driver import Driver
from todo_desktop.core import App, View

REQUEST = "Could you send me the budget report by tomorrow?"
PROMISE = "I'll send you the signed contract."
LATER = "Please sign the lease and return it to me."


def letter(sender, to, subject, text, written):
    mail = EmailMessage()
    mail["From"], mail["To"], mail["Subject"] = sender, to, subject
    mail["Date"], mail["Message-ID"] = format_datetime(written), make_msgid(domain="example.org")
    mail.set_content(text)
    return bytes(mail)


@contextmanager
def running(qtbot, home, messages):
    """The app as it starts for a user, once it has synced and holds that many messages."""
    with App(home) as app:
        ui = Driver(qtbot, app)
        try:
            ui.desktop.start()
            ui.wait(lambda: [account.state for account in ui.session.status.accounts] == ["current"])
            assert app.mailbox.count() == messages
            yield app, ui
        finally:
            ui.close()


def test_from_the_mailbox_to_the_window(qtbot, home, mailbox):
    written = datetime.now().astimezone() - timedelta(minutes=5)
    me, dana = f"Alex Morgan <{mailbox.address}>", "Dana Reyes <dana@example.org>"
    asked = letter(
        dana, me, "Budget", f"Hi Alex,\n\nThe launch went well 🎉🎉\n\n{REQUEST}\n\nThanks,\nDana\n", written
    )
    mailbox.deliver(asked)
    mailbox.deliver(letter(dana, me, "Photos", "Hi Alex,\n\nThe party was lovely.\n\nDana\n", written))
    mailbox.deliver(letter(me, dana, "Contract", f"Hi Dana,\n\n{PROMISE}\n\nAlex\n", written), "Sent")
    with App(home) as app:
        app.accounts.add(mailbox.account())

    with running(qtbot, home, 3) as (app, ui):
        assert len(ui.rows()) == 2
        ui.move_to("contract")
        assert ui.board.list.current().kind == "commitment"
        assert ui.highlighted("trigger") == [PROMISE]
        ui.move_to("budget")
        request = ui.board.list.current()
        assert (request.kind, request.due) == ("request", written.date() + timedelta(days=1))
        assert ui.highlighted("trigger", "deadline") == [REQUEST]
        assert "tomorrow" in ui.highlighted("deadline")[0]
        assert "model on the" in ui.window.sidebar.model_name.text()
        ui.press("E")
        ui.type("Send Dana the Q3 numbers")
        ui.press("Return A")

    mailbox.deliver(asked)
    mailbox.deliver(letter("Tom Okafor <tom@example.org>", me, "Lease", f"Hi Alex,\n\n{LATER}\n\nTom\n", written))
    with running(qtbot, home, 4) as (app, ui):
        ui.move_to("lease")
        assert ui.highlighted("trigger") == [LATER]
        ui.press("5")
        assert ui.rows() == ["Send Dana the Q3 numbers"]
        assert ui.highlighted("trigger", "deadline") == [REQUEST]
        assert len(app.todos.view(View.ALL)) == 3

    flags = mailbox.flags() + mailbox.flags("Sent")
    assert len(flags) == 5 and not any(rb"\Seen" in each for each in flags)
