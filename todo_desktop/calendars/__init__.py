"""To-dos as other programs want them: iCalendar, CalDAV and plain lists."""
