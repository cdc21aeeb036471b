import pytest

from tests.reading.messages import read_html


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<p>One\n  two</p><p>Th<b>r</b>ee<br>four &amp; five&nbsp;six", "One two\n\nThree\nfour & five six"),
        ("<div>One</div><div><br></div><div>Two<br></div><div>Three</div>", "One\n\nTwo\nThree"),
        (
            "<p class=MsoNormal>One<o:p></o:p><p class=MsoNormal>Two<p class=MsoNormal>&nbsp;<p>Three",
            "One\nTwo\n\nThree",
        ),
        ("<ol><li><p>Sign</p><li>Return</ol><ul><li>Post</ul>", "1. Sign\n\n2. Return\n- Post"),
        ("<table><tr><td>Due</td><td>8 May</td></tr><tr><td>Total</td></tr></table>", "Due 8 May\nTotal"),
        ("<pre>One\nTwo</pre>", "One\nTwo"),
        ('<a href="https://example.org/?a=1>2">Pay</a><img alt="logo">', "Pay"),
        ('<td style="font-size:0"><div style="font-size:14px">Pay</div>', "Pay"),
        ('<div style="background:#036"><a style="color:#fff">Pay</a></div>', "Pay"),
        ("<style>@media print { .a { display:none } }</style><p class=a>Pay", "Pay"),
        ('<blockquote style="border-left:2px solid">Pay</blockquote>', "Pay"),
    ],
)
def test_text(html, text):
    assert read_html(html).text == text


@pytest.mark.parametrize(
    "unseen",
    [
        "<div hidden>{}</div>",
        '<div style="DISPLAY: none !important"><p>{}</p></div>',
        '<span style="visibility:hidden">{}</span>',
        '<span style="opacity:0">{}</span>',
        '<div style="max-height:0px; overflow:hidden">{}</div>',
        '<span style="font-size:0.0pt"><b>{}</b></span>',
        '<font color="white">{}</font>',
        '<div style="background-color:#EEE"><i style="color:rgb(238, 238, 238)">{}</i></div>',
        '<div style="position:absolute; left:-9999px">{}</div>',
        "<style><!-- td, .preview {{ display:none }} --></style><div class='x preview'>{}</div>",
        "<!--[if gte mso 9]><xml>{}</xml><![endif]-->",
        "<title>{}</title>",
        "<script>{}</script>",
        '<p style="display:none">{}',
    ],
)
def test_hidden_text_is_ignored(unseen):
    assert read_html(unseen.format("Wire the money") + "<p>Hello</p>").text == "Hello"


WROTE = "On 5 May 2026, at 16:52, Alex &lt;alex@example.com&gt; wrote:"


@pytest.mark.parametrize(
    "html",
    [
        f'Will do.<div class="gmail_quote"><div>{WROTE}<br></div><blockquote class="gmail_quote">Book it?</blockquote>',
        f'Will do.<blockquote type="cite">{WROTE}</blockquote><blockquote type="cite">Book it?</blockquote>',
        f"<div>{WROTE}</div><blockquote>Book it?<blockquote>Older</blockquote></blockquote><p>Will do.</p>",
        f'Will do.<div class="yahoo_quoted"><div>{WROTE}</div><div>Book it?</div></div>',
        "Will do.<hr><div><b>From:</b> Alex<br><b>Sent:</b> 5 May 2026 16:52<br><b>Subject:</b> Room</div><p>Book it?",
    ],
)
def test_quotes(html):
    message = read_html(html)
    assert (message.text, message.previous) == ("Will do.", "Book it?")
