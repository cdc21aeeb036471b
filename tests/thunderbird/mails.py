from email.message import EmailMessage
from email.utils import format_datetime

from tests.core.letters import MONDAY

ME = "alex@example.com"


def letter(subject, text, html=None, *, date=MONDAY, **headers):
    message = EmailMessage()
    usual = {"From": "Dana Reyes <dana@example.org>", "To": f"Alex Morgan <{ME}>", "Date": format_datetime(date)}
    for name, value in (usual | {"Subject": subject, "Message-ID": f"<{subject}@example.org>"} | headers).items():
        message[name.replace("_", "-")] = value
    message.set_content(html or text, subtype="html" if html else "plain")
    return message.as_bytes()
