"""The user's mail accounts. Whatever signs in or touches the keyring may block, so keep it off the window's thread."""

from todo_desktop.core.accounts.account import ALL_DAYS, Account, Local, clean_address
from todo_desktop.core.accounts.registry import Accounts, Survey
from todo_desktop.mail.imap.providers import PROVIDERS, Provider, provider_at, provider_for
from todo_desktop.mail.imap.server import USUAL_PORTS, OAuthClient, Security, Server
from todo_desktop.remote.certificates import Certificate, UntrustedCertificate

__all__ = [
    "ALL_DAYS",
    "PROVIDERS",
    "USUAL_PORTS",
    "Account",
    "Accounts",
    "Certificate",
    "Local",
    "OAuthClient",
    "Provider",
    "Security",
    "Server",
    "Survey",
    "UntrustedCertificate",
    "clean_address",
    "provider_at",
    "provider_for",
]
