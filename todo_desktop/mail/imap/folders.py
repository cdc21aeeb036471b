"""Which of an account's folders holds the mail that its owner sent."""

from collections.abc import Iterable
from typing import NamedTuple

INBOX = "INBOX"

_SENT_NAMES = (
    "sent", "sent items", "sent messages", "sent mail", "sent-mail",
    "gesendet", "gesendete elemente", "gesendete objekte", "gesendete nachrichten",
    "envoyés", "éléments envoyés", "messages envoyés", "objets envoyés",
    "enviados", "enviadas", "elementos enviados", "itens enviados", "mensagens enviadas", "enviats",
    "inviata", "inviati", "posta inviata", "verzonden", "verzonden items", "verzonden berichten",
    "skickat", "skickade objekt", "sendt", "sendt post", "sendte elementer", "lähetetyt",
    "wysłane", "elementy wysłane", "odeslané", "odeslaná pošta", "odoslané", "poslano", "poslate",
    "elküldött", "elküldött elemek", "trimise", "elemente trimise", "gönderilmiş öğeler", "gönderilenler",
    "απεσταλμένα", "отправленные", "надіслані", "изпратени", "saadetud", "nosūtītie", "išsiųsti",
    "已发送", "已发送邮件", "寄件備份", "已傳送", "送信済み", "送信済みアイテム", "送信済みメール",
    "보낸 편지함", "보낸편지함",
    "פריטים שנשלחו", "נשלח", "العناصر المرسلة", "البريد المرسل", "terkirim", "đã gửi",
)  # fmt: skip


class Folder(NamedTuple):
    name: str
    flags: frozenset[str] = frozenset()
    """In lower case."""
    separator: str = "/"


def find_sent(folders: Iterable[Folder]) -> str | None:
    """The one that the server flags, whatever it advertises; failing that, one with a usual name."""
    by_own_name = {}
    for folder in folders:
        if "\\sent" in folder.flags:
            return folder.name
        # Only at the top or right under the inbox: one further down may be an archive, or someone else's.
        by_own_name[folder.name.lower().removeprefix(f"inbox{folder.separator}").removeprefix("[gmail]/")] = folder.name
    return next((by_own_name[name] for name in _SENT_NAMES if name in by_own_name), None)
