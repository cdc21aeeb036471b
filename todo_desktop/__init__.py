"""A private tray app that keeps your to-do list from your mail."""
