"""The facade: all that a front end may use. Start from `App`.

Every method may be called from any thread, and raises `UserError` with a text for the user when it cannot do its job.
"""

from lhs_runtime.ownership import Kind
from todo_desktop.core.app import App
from todo_desktop.core.changes import Changes
from todo_desktop.core.intake import Imported
from todo_desktop.core.settings import Settings
from todo_desktop.store.types import Due, Reason, Role, Source, State, StoredMessage, Todo, View

__all__ = [
    "App",
    "Changes",
    "Due",
    "Imported",
    "Kind",
    "Reason",
    "Role",
    "Settings",
    "Source",
    "State",
    "StoredMessage",
    "Todo",
    "View",
]
