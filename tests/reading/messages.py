"""Raw messages for tests."""

from todo_desktop.mail.reading import read_mail

HEADERS = {
    "From": "Dana Whit <dana@example.org>",
    "To": "Alex Morgan <alex@example.com>",
    "Subject": "Re: Budget",
    "Date": "Wed, 06 May 2026 10:00:00 -0400",
    "Message-ID": "<1@example.org>",
    "Content-Type": "text/plain; charset=utf-8",
}


def eml(body="Hello", **headers):
    """Underscores in a header's name become hyphens, and None leaves it out."""
    merged = HEADERS | {name.replace("_", "-"): value for name, value in headers.items()}
    head = "".join(f"{name}: {value}\n" for name, value in merged.items() if value is not None)
    return head.encode() + b"\n" + (body if isinstance(body, bytes) else body.encode())


def part(content_type, body, *headers):
    return "\n".join([f"Content-Type: {content_type}", *headers, "", body])


def multipart(kind, *parts, **headers):
    body = "".join(f"--{kind}\n{each}\n" for each in parts) + f"--{kind}--\n"
    return eml(body, Content_Type=f"multipart/{kind}; boundary={kind}", **headers)


def read(body, **headers):
    return read_mail(eml(body, **headers)).message


def read_html(html):
    return read(html, Content_Type="text/html; charset=utf-8")
