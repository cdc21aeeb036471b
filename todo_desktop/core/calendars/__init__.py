"""Exports, and calendars that are kept current. Whatever signs in may block, so keep it off the window's thread."""

from todo_desktop.calendars.types import PROGRAMS, SUFFIXES, DavCalendar, DavServer, Entry, Form, Format
from todo_desktop.core.calendars.exports import Export, Exports
from todo_desktop.core.calendars.outlets import Calendars, CalendarStatus

__all__ = [
    "PROGRAMS",
    "SUFFIXES",
    "CalendarStatus",
    "Calendars",
    "DavCalendar",
    "DavServer",
    "Entry",
    "Export",
    "Exports",
    "Form",
    "Format",
]
