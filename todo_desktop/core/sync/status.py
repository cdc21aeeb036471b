"""How an account's sync is doing."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

SyncState = Literal["waiting", "syncing", "current", "paused", "offline", "attention"]
"""An account that is offline is tried again by itself. One that needs attention is not, until the user acts."""


@dataclass(frozen=True, slots=True, kw_only=True)
class AccountStatus:
    account_id: int
    address: str
    state: SyncState = "waiting"
    done: int = 0
    total: int = 0
    """0 while it is not known."""
    first: bool = False
    """Old mail is being read, which is no news to the user."""
    synced_at: datetime | None = None
    problem: str | None = None
    errors: tuple[str, ...] = ()
    """The messages and folders that the last pass could not read, each with the cause."""

    @property
    def summary(self) -> str:
        if self.problem:
            return self.problem
        match self.state:
            case "syncing" if self.total:
                return f"Reading mail: {self.done:,} of {self.total:,}"
            case "syncing":
                return f"Reading mail: {self.done:,}" if self.done else "Checking for mail"
            case "current":
                return "Up to date"
            case "paused":
                return "Paused"
        return f"Last synced {self.synced_at.astimezone():%Y-%m-%d %H:%M}" if self.synced_at else "Not synced yet"

    def __str__(self) -> str:
        return f"{self.address}: {self.summary}"
