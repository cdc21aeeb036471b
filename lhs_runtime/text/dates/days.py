"""The day that normalised words name: a date, a weekday, a feast, a period or a distance."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta

from dateutil.easter import easter
from dateutil.relativedelta import MO, TH, relativedelta

from lhs_runtime.text.dates.words import COUNT, MONTH, MONTHS, WEEKDAY, WEEKDAYS, count

_FRIDAY, _SUNDAY = 4, 6
_OVERDUE = timedelta(30)
"""A date without a year that passed less long ago than this has been missed; an older one is next year's."""
_SOON = timedelta(45)

_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_FROM_DAY = r"(?:\d\d?(?:st|nd|rd|th)? ?(?:-|/|to|or|and|through) ?(?:the )?)?"
_YEAR = r"(?:(?:[ /-]| in )(?P<year>(?:19|20)\d\d))?"
_UNIT = r"(?P<working>business |working |work ?)?(?:calendar )?(?P<unit>day|week|fortnight|month|year)s?"
_NUMERIC = re.compile(
    r"(?<![\d/.-])(?P<a>\d\d?)(?P<mark>[/.-])(?P<b>\d\d?)(?:(?P=mark)(?P<year>\d{4}|\d\d))?(?![\d/]|[.-]\d)"
)
_FEASTS: dict[str, Callable[[int], date]] = {
    "christmas eve": lambda year: date(year, 12, 24),
    "christmas": lambda year: date(year, 12, 25),
    "boxing day": lambda year: date(year, 12, 26),
    "new year eve": lambda year: date(year, 12, 31),
    "new year day": lambda year: date(year, 1, 1),
    "halloween": lambda year: date(year, 10, 31),
    "valentine day": lambda year: date(year, 2, 14),
    "palm sunday": lambda year: easter(year) - timedelta(7),
    "good friday": lambda year: easter(year) - timedelta(2),
    "easter monday": lambda year: easter(year) + timedelta(1),
    "easter": easter,
    "memorial day": lambda year: date(year, 5, 31) + relativedelta(weekday=MO(-1)),
    "labor day": lambda year: date(year, 9, 1) + relativedelta(weekday=MO),
    "thanksgiving": lambda year: date(year, 11, 1) + relativedelta(weekday=TH(4)),
}


@dataclass(frozen=True, slots=True)
class Setting:
    today: date
    context: str
    day_first: bool | None


Match = re.Match[str]
Rule = Callable[[Match, Setting], date | None]
_RULES: list[tuple[re.Pattern[str], Rule]] = []


def find_day(words: str, setting: Setting) -> date | None:
    """The first rule that matches decides, so they are in order from the most explicit to the least."""
    for pattern, rule in _RULES:
        if match := pattern.search(words):
            return rule(match, setting)
    return None


def _rule(*patterns: str) -> Callable[[Rule], Rule]:
    def register(rule: Rule) -> Rule:
        _RULES.extend((re.compile(rf"(?<!\w)(?:{pattern})(?!\w)"), rule) for pattern in patterns)
        return rule

    return register


@_rule(r"from .+ (?:to|until|till) (?P<rest>.*[a-z]{3}.*)")
def _end_of_range(match: Match, setting: Setting) -> date | None:
    return find_day(match["rest"], setting)


@_rule(r"(?:week|(?P<weekend>weekend)) (?:of|commencing|beginning|starting) (?P<rest>.*\d.*)", r"w/c (?P<rest>.+)")
def _week_of(match: Match, setting: Setting) -> date | None:
    day = find_day(match["rest"], setting)
    return day and _coming(day, _SUNDAY if match.groupdict().get("weekend") else _FRIDAY)


@_rule(rf"(?:{COUNT}|the|^) ?{_UNIT} (?P<way>from|after|before|prior to) (?!next$)(?P<rest>.+)")
def _distance_from(match: Match, setting: Setting) -> date | None:
    start, back = find_day(match["rest"], setting), match["way"] in ("before", "prior to")
    if re.search(r"(?:end|close) of ?$", match.string[: match.start()]):  # "The end of the day before Friday's call."
        return start
    if not start and (back or not match["count"]):
        return None
    return _on_named_weekday(_shift(start or setting.today, match, -1 if back else 1), match.string[: match.start()])


@_rule(rf"(?P<count>a|\d) {_UNIT} (?:on )?(?P<rest>today|tomorrow|{WEEKDAY})$")
def _week_on(match: Match, setting: Setting) -> date | None:
    start = find_day(match["rest"], setting)
    return start and _shift(start, match)


@_rule(
    rf"{WEEKDAY} (?P<way>before|after|following) (?P<rest>(?:the )?(?:{'|'.join(_FEASTS)}|\d+(?:st|nd|rd|th)).*)",
)
def _weekday_beside(match: Match, setting: Setting) -> date | None:
    day = find_day(match["rest"], setting)
    return day and _coming(day + timedelta(-7 if match["way"] == "before" else 1), _weekday(match))


@_rule(r"(?P<year>\d{4})[/.-](?P<month>\d\d?)[/.-](?P<day>\d\d?)", r"^(?P<year>20\d\d)(?P<month>\d\d)(?P<day>\d\d)$")
def _year_first(match: Match, setting: Setting) -> date:
    return date(int(match["year"]), int(match["month"]), int(match["day"]))


@_rule(rf"(?P<nth>[1-4](?=st|nd|rd|th)|last)\w* {WEEKDAY} (?:of|in) (?P<rest>.+)")
def _nth_weekday(match: Match, setting: Setting) -> date | None:
    if not (day := find_day(match["rest"], setting)):
        return None
    if match["nth"] == "last":
        return _coming(_month_end(day) - timedelta(6), _weekday(match))
    return _coming(day.replace(day=1), _weekday(match)) + timedelta(weeks=int(match["nth"]) - 1)


@_rule(
    rf"{_DAY}[ /-]?{MONTH}[ /-]?(?P<year>\d\d)$",
    rf"{MONTH}[ /-]{_DAY}[/-](?P<year>0\d|\d{{4}})",
    rf"{_FROM_DAY}{_DAY}(?: day)?(?: of |[ /-])?{MONTH}(?! \d\d?(?:st|nd|rd|th)?\b){_YEAR}",
    rf"{MONTH}[ /-](?:the )?{_FROM_DAY}{_DAY}{_YEAR}",
)
def _named_date(match: Match, setting: Setting) -> date:
    year = match["year"]
    if year and len(year) == 2 and (int(year) - setting.today.year) % 100 > 5:  # In "12 May 10" it is the hour.
        year = None
    return _dated(MONTHS.index(match["month"]) + 1, int(match["day"]), year, setting.today)


@_rule(
    rf"(?:{COUNT}|(?:within|in|over|during) the(?: next| coming)?) ?{_UNIT}(?P<more> or 2)?(?! ago| end)",
    r"(?:next|coming|following) (?P<count>)(?P<working>business |working )?(?P<unit>fortnight|day)(?P<more> or 2)?",
    r"^\+?(?P<count>\d{1,3}) ?(?P<working>)(?P<unit>[dw])$",
)
def _distance(match: Match, setting: Setting) -> date | None:
    if match[0].endswith(("the day", "the week", "the month", "the year")):  # "Later in the week."
        return find_day(re.sub(r"\w+ the (day)?", lambda m: "today" if m[1] else "this ", match[0]), setting)
    return _on_named_weekday(_shift(setting.today, match, 2 if match.groupdict().get("more") else 1), match.string)


@_rule(_NUMERIC.pattern)
def _numeric_date(match: Match, setting: Setting) -> date | None:
    a, b = int(match["a"]), int(match["b"])
    readings = {
        day_first: _dated(month, day, match["year"], setting.today)
        for day_first, (day, month) in {True: (a, b), False: (b, a)}.items()
        if 1 <= month <= 12 and 1 <= day <= 31
    }
    weekday = re.search(WEEKDAY, match.string)
    fitting = {day for day in readings.values() if weekday and day.weekday() == _weekday(weekday)}
    if len(fitting) == 1:
        return fitting.pop()
    if match["mark"] != "/" and not match["year"] and (weekday or re.search("to(day|night|morrow)", match.string)):
        return find_day(match.string.replace(match[0], ""), setting)  # Beside a day, "2-4" and "9.10" are times.
    if len(set(readings.values())) < 2:
        return next(iter(readings.values()), None)
    dotted = match["mark"] == "." and bool(match["year"] or setting.day_first is None)  # As in 8.5.2026.
    for day_first in (_order_in(setting.context), dotted or None, setting.day_first):
        if day_first is not None:
            return readings[day_first]
    near = [day for day in readings.values() if timedelta() <= day - setting.today <= _SOON]
    return near[0] if len(near) == 1 else None


def _order_in(text: str) -> bool | None:
    """Whether `text` puts the day first, going by its dates that can be read in one way only."""
    orders = {
        int(match["a"]) > 12
        for match in _NUMERIC.finditer(text)
        if (match["year"] or (match["mark"] == "/" and match[0] != "24/7"))
        and 0 < min(pair := (int(match["a"]), int(match["b"]))) <= 12 < max(pair) <= 31
    }
    return orders.pop() if len(orders) == 1 else None


@_rule(r"today|tonight|tomorrow|yesterday|overnight")
def _near_day(match: Match, setting: Setting) -> date:
    return setting.today + timedelta({"tomorrow": 1, "overnight": 1, "yesterday": -1}.get(match[0], 0))


@_rule(
    rf"{_FROM_DAY}(?P<day>\d\d?)(?:st|nd|rd|th)(?= (?:of|day of|at|by|in|on|if|so|please|\w+day)\b|$)",
    r"the (?P<day>\d\d?)(?:(?:st|nd|rd|th)(?! (?:week|quarter|half|day|floor|time))|$)",
    rf"{WEEKDAY} (?P<day>\d\d)$",
)
def _day_of_month(match: Match, setting: Setting) -> date | None:
    number, first = int(match["day"]), setting.today.replace(day=1)
    months = [first + relativedelta(months=n) for n in range("next month" in match.string, 4)]
    days = [month.replace(day=number) for month in months if number <= _month_end(month).day]
    days = [day for day in days if day >= setting.today]
    if weekday := re.search(WEEKDAY, match.string):
        days = [day for day in days if day.weekday() == _weekday(weekday)] or days
    return next(iter(days), None)


@_rule(rf"(?<!after )(?P<feast>{'|'.join(_FEASTS)}){_YEAR}")
def _feast(match: Match, setting: Setting) -> date:
    in_year, year = _FEASTS[match["feast"]], setting.today.year
    return in_year(int(match["year"] or year + (in_year(year) < setting.today)))


@_rule(rf"(?:(?P<which>this|next|last|following) )?{WEEKDAY}(?P<later> week$| after next)?")
def _named_weekday(match: Match, setting: Setting) -> date:
    today, weekday = setting.today, _weekday(match)
    if "next week" in match.string or match["which"] in ("next", "following"):
        return _in_week(today, 1, weekday)
    if match["later"] == " after next" or "week after next" in match.string:
        return _in_week(today, 2, weekday)
    if match["which"] == "last":
        return _coming(today - timedelta(7), weekday)
    same_day_counts = match["which"] == "this" or "this week" in match.string
    return _coming(today + timedelta(0 if same_day_counts else 1), weekday) + timedelta(7 if match["later"] else 0)


@_rule(r"(?:(?P<before>before|prior to) (?:the |this )?)?(?P<next>next )?weekend")
def _weekend(match: Match, setting: Setting) -> date:
    return max(setting.today, _in_week(setting.today, bool(match["next"]), _FRIDAY if match["before"] else _SUNDAY))


@_rule(r"(?:before|prior to) next (?P<unit>week|month|quarter|year)")
def _before_period(match: Match, setting: Setting) -> date | None:
    return find_day(f"this {match['unit']}", setting)


@_rule(
    r"week after next|(?P<next>next|following|coming) week",
    r"(?P<next>)(?:(?:this|current|mid|(?:end|middle|rest|close) of(?: the)?(?: work(?:ing)?)?) ?week|week end)",
)
def _week(match: Match, setting: Setting) -> date:
    weekday = 2 if re.search(r"\bmid", match.string) else _FRIDAY
    if match[0] == "week after next" or match["next"]:
        return _in_week(setting.today, 1 if match["next"] else 2, weekday)
    return _coming(setting.today, weekday if setting.today.weekday() <= weekday else _FRIDAY)


@_rule(
    rf"(?:(?:in|by|before|of|until|till|during|for|through|mid|early|late|next|this|end) |^){MONTH}(?<!^may){_YEAR}",
    rf"^{MONTH}{_YEAR}$",
)
def _named_month(match: Match, setting: Setting) -> date:
    month, today = MONTHS.index(match["month"]) + 1, setting.today
    first = date(int(match["year"] or today.year + (month < today.month)), month, 1)
    return first - timedelta(1) if match[0].startswith("before") else _in_month(first, match.string)


@_rule(
    r"(?P<which>this|next|current|(?:end|middle) of(?: the)?|mid) (?P<unit>month|quarter|year)",
    r"(?P<which>)(?P<unit>month|quarter|year) end",
)
def _period(match: Match, setting: Setting) -> date:
    length = {"month": 1, "quarter": 3, "year": 12}[match["unit"]]
    ahead = -setting.today.month % length + (length if match["which"] == "next" else 0)
    last_month = setting.today + relativedelta(months=ahead)
    return _in_month(last_month, match.string) if length == 1 else _month_end(last_month)


@_rule(rf"q(?P<quarter>[1-4]){_YEAR}")
def _quarter(match: Match, setting: Setting) -> date:
    month, today = 3 * int(match["quarter"]), setting.today
    return _month_end(date(int(match["year"] or today.year + (month < today.month)), month, 1))


def _weekday(match: Match) -> int:
    return WEEKDAYS.index(match["weekday"])


def _coming(start: date, weekday: int) -> date:
    return start + timedelta((weekday - start.weekday()) % 7)


def _in_week(today: date, weeks_ahead: int, weekday: int) -> date:
    return today + timedelta(7 * weeks_ahead + weekday - today.weekday())


def _on_named_weekday(day: date | None, words: str) -> date | None:
    """For "Monday in two weeks"."""
    weekday = re.search(WEEKDAY, words)
    return _in_week(day, 0, _weekday(weekday)) if day and weekday else day


def _month_end(day: date) -> date:
    return day + relativedelta(day=31)


def _in_month(day: date, words: str) -> date:
    """The last day of the part of `day`'s month that the words name."""
    if week := re.search(r"\b([1-3])(?:st|nd|rd|th) week", words):
        return day.replace(day=7 * int(week[1]))
    for pattern, last in (("start|beginning", 1), ("early", 10), ("mid|middle", 15)):
        if re.search(rf"\b(?:{pattern})\b", words):
            return day.replace(day=last)
    return _month_end(day)


def _dated(month: int, day: int, year: str | None, today: date) -> date:
    if year:
        return date(int(year) if len(year) == 4 else today.year + (int(year) - today.year + 50) % 100 - 50, month, day)
    earliest = today - _OVERDUE
    return date(earliest.year + ((month, day) < (earliest.month, earliest.day)), month, day)


def _shift(start: date, match: Match, factor: int = 1) -> date | None:
    """`start` moved by the count and the unit that `match` holds."""
    if (amount := count(match["count"] or "1")) is None:
        return None
    amount *= factor
    unit = match["unit"][0]
    if unit != "d" or not match["working"]:
        days, months = {"d": (1, 0), "w": (7, 0), "f": (14, 0), "m": (0, 1), "y": (0, 12)}[unit]
        return start + relativedelta(days=days * amount, months=months * amount)
    step = timedelta(1 if amount > 0 else -1)
    for _ in range(abs(amount)):
        start += step
        while start.weekday() > _FRIDAY:
            start += step
    return start
