"""Setting up and looking after mail accounts."""

from todo_desktop.ui.accounts.page import AccountsPage
from todo_desktop.ui.accounts.wizard import AccountWizard

__all__ = ["AccountWizard", "AccountsPage"]
