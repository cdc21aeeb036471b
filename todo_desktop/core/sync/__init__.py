"""Keeping the store up with the accounts' mail: in one pass, or in the background."""

from todo_desktop.core.sync.service import Sync
from todo_desktop.core.sync.status import AccountStatus

__all__ = ["AccountStatus", "Sync"]
