"""Exporting to-dos, and setting up the calendars that are kept current."""
