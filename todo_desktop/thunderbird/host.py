"""Answers the add-on's requests. Every answer is the whole of what the add-on shows for one message."""

import base64
import json
from collections.abc import Callable
from contextlib import ExitStack, suppress
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any, BinaryIO, get_args

from todo_desktop.core import App, Kind, Source, Todo
from todo_desktop.errors import UserError
from todo_desktop.thunderbird.frames import frame, read_frames

_LEAD = 60
"""How much of the text before a source goes with it, to tell it from the same words elsewhere."""
_LONGEST_SOURCE = 2000


def serve(home: Path, requests: BinaryIO, answers: BinaryIO, open_app: Callable[[Path], App] = App) -> None:
    with ExitStack() as closing, suppress(BrokenPipeError):

        @cache  # Opened at the first request, so that the add-on hears why if that fails.
        def app() -> App:
            opened = closing.enter_context(open_app(home))
            opened.calendars.start()
            return opened

        for body in read_frames(requests):
            number = None
            try:
                request = json.loads(body)
                number = request["id"]
                answer = frame({"id": number, "result": _answer(app(), request)})
            except UserError as error:
                answer = frame({"id": number, "error": str(error)})
            except Exception as error:  # Its text may quote the mail.
                answer = frame({"id": number, "error": f"That did not work ({type(error).__name__})."})
            answers.write(answer)
            answers.flush()


def _answer(app: App, request: dict[str, Any]) -> dict[str, object]:
    message, note = request.get("message", 0), None
    if (kind := request.get("kind")) not in (None, *get_args(Kind)):
        raise UserError("That is not a kind of to-do.")
    match request["op"]:
        case "open":
            message = app.display.take(base64.b64decode(request["raw"]), request["me"]).id
        case "accept":
            app.triage.accept([request["todo"]])
        case "done":
            app.triage.done([request["todo"]])
        case "dismiss":
            app.triage.dismiss([request["todo"]])
        case "edit":
            app.triage.edit(request["todo"], title=request.get("title"), kind=kind, due=request.get("due"))
        case "add":
            (added,) = app.display.add(message, request["selected"]).added
            if app.todos.get(added).message is None:
                note = "Added to your list. It is not linked to this message, as those words are not in its new text."
        case "refresh":
            pass
        case _:
            raise UserError("The add-on does not match the app. Run “todo-desktop thunderbird install” again.")
    text = app.mailbox.get(message).message.text
    todos = [_todo(todo, sources, text, app.now()) for todo, sources in app.display.todos(message)]
    return {"message": message, "todos": todos, "note": note}


def _todo(todo: Todo, sources: list[Source], text: str, now: datetime) -> dict[str, object]:
    due = f"{todo.due.astimezone():%Y-%m-%d %H:%M}" if isinstance(todo.due, datetime) else str(todo.due or "")
    return {name: getattr(todo, name) for name in ("id", "state", "kind", "title", "maybe", "news")} | {
        "due": due,
        "overdue": todo.overdue(now),
        "sources": [
            {
                "role": source.role,
                "text": source.text[:_LONGEST_SOURCE],
                "lead": text[max(source.span.start - _LEAD, 0) : source.span.start],
            }
            for source in sources
        ],
    }
