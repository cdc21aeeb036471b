"""Where the user's data lives, and their preferences."""

import json
import locale
import os
from contextlib import suppress
from dataclasses import asdict, dataclass, fields
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from lhs_runtime.types import ModelChoice
from todo_desktop.core.files import replace_file
from todo_desktop.errors import UserError


@dataclass(frozen=True, slots=True, kw_only=True)
class Settings:
    model: ModelChoice = "auto"
    base_model: str | None = None
    """A folder with bart-base, for the full model."""
    day_first: bool | None = None
    """Whether 3/4 is the third of April. None follows the system's locale."""
    notifications: bool = True
    theme: Literal["system", "light", "dark"] = "system"
    calendar: str | None = None
    """The user's calendar program, which settles whether to-dos go to it as events or as tasks."""

    @property
    def reads_day_first(self) -> bool | None:
        return _locale_is_day_first() if self.day_first is None else self.day_first


def default_home() -> Path:
    """The folder of all settings and data. It may not exist yet."""
    if moved := os.environ.get("TODO_DESKTOP_HOME"):
        return Path(moved).expanduser().absolute()
    from platformdirs import user_data_path

    return user_data_path("todo-desktop", appauthor=False)


def load_settings(home: Path) -> Settings:
    path = home / "settings.json"
    saved = _saved(path)
    known = [field for field in fields(Settings) if field.name in saved]
    for field in known:
        if not _fits(saved[field.name], field.type):
            raise UserError(f"{path}: {json.dumps(saved[field.name])} is not a value that {field.name} can have.")
    return Settings(**{field.name: saved[field.name] for field in known})


def save_settings(home: Path, settings: Settings) -> None:
    """Keys that only a newer release knows are kept."""
    path = home / "settings.json"
    text = json.dumps(_saved(path) | asdict(settings), indent=2)
    replace_file(path, f"{text}\n".encode())


def _saved(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except FileNotFoundError:
        return {}
    except (OSError, TypeError, ValueError) as error:
        raise UserError(f"Cannot read {path}: {error}. Mend it, or delete it to get the defaults.") from error


def _fits(value: object, annotation: Any) -> bool:
    return value in get_args(annotation) if get_origin(annotation) is Literal else isinstance(value, annotation)


@cache
def _locale_is_day_first() -> bool | None:
    """None where no locale is set, or where it puts the year first."""
    before = locale.setlocale(locale.LC_TIME)
    try:
        with suppress(locale.Error):
            if locale.setlocale(locale.LC_TIME, "").partition(".")[0] not in ("C", "POSIX"):
                return {"22": True, "11": False}.get(date(2033, 11, 22).strftime("%x")[:2])
        return None
    finally:
        locale.setlocale(locale.LC_TIME, before)
