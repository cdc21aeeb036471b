from datetime import date, datetime, timedelta, timezone

import pytest

from lhs_runtime.text.dates import resolve

ZONE = timezone(timedelta(hours=-4))
WEDNESDAY = datetime(2026, 5, 6, 10, tzinfo=ZONE)

DAYS = {
    "2026-05-06": ["today", "tonight", "this afternoon", "by EOD", "close of business", "in two hours", "after lunch"],
    "2026-05-07": ["tomorrow", "tmrw", "tommorow", "in the morning", "by thrusday", "within 24 hours", "tomorrow 2-4"],
    "2026-05-08": [
        "by Friday.", "(Fri)", "on or before Friday", "this week", "by the end of the week", "EOW", "before next week",
        "before the weekend", "day after tomorrow", "tomorrow or Friday", "Friday's review", "the 8th", "May 8",
        "8th of May", "May the eighth", "2026-05-08", "8.5.2026", "8-May-26", "Fri 8/5", "Fri 5/8", "in 1-2 days",
        "from Tuesday to Friday", "later in the week",
    ],
    "2026-05-10": ["this weekend", "over the weekend"],
    "2026-05-11": ["first thing Monday", "next Monday", "within three business days"],
    "2026-05-13": ["on Wednesday", "in a week", "a week from today", "mid next week", "13/5", "5/13"],
    "2026-05-15": ["next week", "early next week", "next fri", "Friday next week", "a week on Friday", "w/c May 11"],
    "2026-05-18": ["Monday in two weeks"],
    "2026-05-20": ["in a fortnight", "within the next two weeks", "2w"],
    "2026-05-21": ["the twenty-first"],
    "2026-05-22": ["the week after next"],
    "2026-05-31": ["end of the month", "by month-end", "the last day of the month", "in May"],
    "2026-06-01": ["by the first", "the first Monday in June"],
    "2026-06-15": ["mid-June", "the 15th of next month"],
    "2026-06-30": ["next month", "end of Q2", "by the end of the second quarter"],
    "2026-11-30": ["the Monday after Thanksgiving"],
    "2026-12-24": ["Christmas Eve"],
    "2027-01-15": ["Jan 15", "15 January 2027"],
    "2026-05-01": ["May 1"],
}  # fmt: skip


@pytest.mark.parametrize(("words", "day"), [(words, day) for day, phrases in DAYS.items() for words in phrases])
def test_days(words, day):
    assert resolve(words, WEDNESDAY) == date.fromisoformat(day)


@pytest.mark.parametrize(
    ("words", "moment"),
    [
        ("before the 3pm call tomorrow", "2026-05-07 15:00"),
        ("by noon", "2026-05-06 12:00"),
        ("by 9 a.m.", "2026-05-07 09:00"),
        ("Friday by 5", "2026-05-08 17:00"),
        ("tonight at 8", "2026-05-06 20:00"),
        ("midnight on Friday", "2026-05-08 23:59"),
        ("10 May 12:00", "2026-05-10 12:00"),
        ("2026-05-08T14:30", "2026-05-08 14:30"),
        ("May 8th, 2026 at 5 p.m. PST", "2026-05-08 20:00"),
    ],
)
def test_a_stated_time_comes_in_the_senders_zone(words, moment):
    assert resolve(words, WEDNESDAY).isoformat(" ", "minutes") == f"{moment}-04:00"


@pytest.mark.parametrize(
    "words",
    ["", "ASAP", "soon", "in a few days", "when you can", "it may", "Dr May", "30 February", "31/31", "0/0 at 3pm"],
)
def test_no_deadline(words):
    assert resolve(words, WEDNESDAY) is None


def test_days_count_from_the_senders_own_date():
    late = datetime(2025, 12, 30, 21, 40, tzinfo=timezone(timedelta(hours=-7)))
    assert resolve("tomorrow", late) == date(2025, 12, 31)
    assert resolve("by Monday", late) == date(2026, 1, 5)
    assert resolve("Dec 20", late + timedelta(5)) == date(2025, 12, 20)


@pytest.mark.parametrize(
    ("context", "day_first", "expected"),
    [
        ("", True, date(2026, 8, 7)),
        ("", False, date(2026, 7, 8)),
        ("We met on 28/4.", False, date(2026, 8, 7)),
        ("We met on 4/28.", True, date(2026, 7, 8)),
        ("Support is open 24/7.", False, date(2026, 7, 8)),
        ("", None, None),
    ],
)
def test_the_message_settles_day_and_month_before_the_locale_does(context, day_first, expected):
    assert resolve("by 7/8", WEDNESDAY, context=context, day_first=day_first) == expected


def test_the_locale_is_not_overruled_by_a_likelier_date():
    assert resolve("5/7", WEDNESDAY, day_first=True) == date(2026, 7, 5)
    assert resolve("5/7", WEDNESDAY) == date(2026, 5, 7)


def test_then_is_the_day_named_last():
    text = "I was away on Monday. The audit is on 19 May. Please send the ledgers before then."
    assert resolve("before then", WEDNESDAY, context=text) == date(2026, 5, 19)
