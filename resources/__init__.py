"""Files that ship with the app. Installed as `todo_resources`."""
