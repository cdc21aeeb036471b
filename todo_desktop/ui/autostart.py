"""Starting at login, in each system's own way."""

import os
import plistlib
import re
import subprocess
import sys
from pathlib import Path

from PySide6.QtCore import QSettings

from todo_desktop.errors import UserError

_NAME = "todo-desktop"
_RUN_KEY = r"HKEY_CURRENT_USER\Software\Microsoft\Windows\CurrentVersion\Run"


def is_enabled(platform: str = sys.platform) -> bool:
    return _registry().contains(_NAME) if platform == "win32" else _entry(platform).exists()


def set_enabled(enabled: bool, home: Path, platform: str = sys.platform) -> None:
    command = [sys.executable, "-m", "todo_desktop.ui", str(home)]
    if platform == "win32":
        command[0] = str(Path(sys.executable).with_name("pythonw.exe"))
        _registry().setValue(_NAME, subprocess.list2cmdline(command)) if enabled else _registry().remove(_NAME)
        return
    entry = _entry(platform)
    try:
        if enabled:
            entry.parent.mkdir(parents=True, exist_ok=True)
            entry.write_bytes(_launch_agent(command) if platform == "darwin" else _desktop_entry(command))
        else:
            entry.unlink(missing_ok=True)
    except OSError as error:
        raise UserError(f"Cannot change {entry}: {error.strerror}.") from error


def _registry() -> QSettings:
    return QSettings(_RUN_KEY, QSettings.Format.NativeFormat)


def _entry(platform: str) -> Path:
    if platform == "darwin":
        return Path.home() / "Library" / "LaunchAgents" / f"{_NAME}.plist"
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "autostart" / f"{_NAME}.desktop"


def _launch_agent(command: list[str]) -> bytes:
    return plistlib.dumps({"Label": _NAME, "ProgramArguments": command, "RunAtLoad": True})


def _desktop_entry(command: list[str]) -> bytes:
    """An argument is quoted for Exec, and then escaped again as any value of the file is."""
    quoted = " ".join('"' + re.sub(r'["`$\\]', r"\\\g<0>", word) + '"' for word in command)
    line = quoted.replace("\\", "\\\\").replace("%", "%%").replace("\n", "\\n")
    return os.fsencode(f"[Desktop Entry]\nType=Application\nName=To-do Desktop\nExec={line}\nTerminal=false\n")
