"""The settings of well-known providers. Nothing is looked up on the network."""

from dataclasses import dataclass
from fnmatch import fnmatchcase

from todo_desktop.mail.imap.server import OAuthClient, Server


@dataclass(frozen=True, slots=True, kw_only=True)
class Provider:
    name: str
    server: Server
    needs: str
    """What the user must have ready, in a line or two."""
    password: str | None = "App password"
    """What the provider calls it. None where no password works."""
    oauth: OAuthClient | None = None
    client_secret: bool = False
    """Whether its client IDs come with one."""
    domains: str = ""
    """Patterns for the part of an address after the @."""


PROVIDERS = {
    "gmail": Provider(
        name="Gmail",
        server=Server(host="imap.gmail.com"),
        needs="Gmail needs an app password, not your usual one. Turn on 2-Step Verification, "
        "then make one at myaccount.google.com/apppasswords.",
        oauth=OAuthClient(
            authorize_url="https://accounts.google.com/o/oauth2/v2/auth?access_type=offline&prompt=consent",
            token_url="https://oauth2.googleapis.com/token",
            scope="https://mail.google.com/",
        ),
        client_secret=True,
        domains="gmail.com googlemail.com",
    ),
    "microsoft": Provider(
        name="Outlook.com or Microsoft 365",
        server=Server(host="outlook.office365.com"),
        needs="Microsoft accepts no password here. You sign in through your browser, with the client ID "
        "of an app that you register once at entra.microsoft.com (see “Accounts” in the manual).",
        password=None,
        oauth=OAuthClient(
            authorize_url="https://login.microsoftonline.com/common/oauth2/v2.0/authorize",
            token_url="https://login.microsoftonline.com/common/oauth2/v2.0/token",
            scope="https://outlook.office.com/IMAP.AccessAsUser.All offline_access",
            redirect_host="localhost",
        ),
        domains="outlook.com outlook.?? outlook.co*.?? hotmail.com hotmail.?? hotmail.co*.?? "
        "live.com live.?? live.co*.?? msn.com *.onmicrosoft.com",
    ),
    "icloud": Provider(
        name="iCloud",
        server=Server(host="imap.mail.me.com"),
        needs="iCloud needs an app-specific password. Make one at account.apple.com, under Sign-In and Security.",
        password="App-specific password",
        domains="icloud.com me.com mac.com",
    ),
    "fastmail": Provider(
        name="Fastmail",
        server=Server(host="imap.fastmail.com"),
        needs="Fastmail needs an app password, from Settings, Privacy & Security. The Basic plan has no IMAP.",
        domains="fastmail.com fastmail.fm",
    ),
    "yahoo": Provider(
        name="Yahoo",
        server=Server(host="imap.mail.yahoo.com"),
        needs="Yahoo needs an app password, from Account Security. It shows the last 10,000 messages of a folder.",
        domains="yahoo.com yahoo.?? yahoo.co.uk yahoo.co.in yahoo.com.?? ymail.com rocketmail.com",
    ),
    "proton": Provider(
        name="Proton Mail Bridge",
        server=Server(host="127.0.0.1", port=1143, security="starttls"),
        needs="Proton Mail Bridge must be running on this computer. Use the password that Bridge shows, "
        "and confirm its certificate when asked.",
        password="Bridge password",
        domains="proton.me protonmail.com protonmail.ch pm.me",
    ),
}


def provider_for(address: str) -> Provider | None:
    domain = address.strip().lower().rpartition("@")[2]
    for provider in PROVIDERS.values():
        if any(fnmatchcase(domain, pattern) for pattern in provider.domains.split()):
            return provider
    return None


def provider_at(server: Server) -> Provider | None:
    place = (server.host, server.port)
    return next((known for known in PROVIDERS.values() if (known.server.host, known.server.port) == place), None)
