"""Registering the host with Thunderbird, and packing the add-on."""

import json
import os
import shlex
import shutil
import sys
import zipfile
from contextlib import suppress
from importlib import import_module
from importlib.resources import files
from pathlib import Path
from types import ModuleType

NAME = "todo_desktop"
"""Thunderbird allows no hyphen in it."""

_REGISTRY_KEY = rf"Software\Mozilla\NativeMessagingHosts\{NAME}"


def install(home: Path, addon: Path | None = None, platform: str = sys.platform) -> tuple[Path, Path]:
    """Returns the paths of the host's manifest and of the .xpi."""
    folder = home / "thunderbird"
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.mkdir(exist_ok=True)
    addon = (addon or folder / "todo-desktop.xpi").absolute()
    shipped = files("todo_resources")
    parts = {part.name: part for part in (*(shipped / "addon").iterdir(), shipped / "icons" / "app.svg")}
    with zipfile.ZipFile(addon, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in sorted(parts):
            archive.writestr(name, parts[name].read_bytes())
    description = {
        "name": NAME,
        "description": "To-do Desktop",
        "path": str(_write_launcher(folder, home, platform)),
        "type": "stdio",
        "allowed_extensions": [
            json.loads(parts["manifest.json"].read_bytes())["browser_specific_settings"]["gecko"]["id"]
        ],
    }
    manifest = _manifest(home, platform)
    manifest.parent.mkdir(parents=True, exist_ok=True)
    manifest.write_text(json.dumps(description, indent=2) + "\n", "utf-8")
    if platform == "win32":
        registry = _registry()
        registry.SetValue(registry.HKEY_CURRENT_USER, _REGISTRY_KEY, registry.REG_SZ, str(manifest))
    return manifest, addon


def uninstall(home: Path, platform: str = sys.platform) -> None:
    _manifest(home, platform).unlink(missing_ok=True)
    with suppress(FileNotFoundError):
        shutil.rmtree(home / "thunderbird")
    if platform == "win32":
        with suppress(FileNotFoundError):
            _registry().DeleteKey(_registry().HKEY_CURRENT_USER, _REGISTRY_KEY)


def _registry() -> ModuleType:
    return import_module("winreg")


def _manifest(home: Path, platform: str) -> Path:
    folders = {"win32": home / "thunderbird", "darwin": Path.home() / "Library" / "Mozilla" / "NativeMessagingHosts"}
    return folders.get(platform, Path.home() / ".mozilla" / "native-messaging-hosts") / f"{NAME}.json"


def _write_launcher(folder: Path, home: Path, platform: str) -> Path:
    """A manifest names a program but no arguments, and Thunderbird's environment is not the user's shell's."""
    command = [sys.executable, "-P", "-m", "todo_desktop.thunderbird", str(home)]
    if platform == "win32":
        line = " ".join(f'"{word}"' for word in command).replace("%", "%%")
        launcher, script = folder / "host.bat", f"@echo off\r\nchcp 65001 >nul <nul\r\n{line}\r\n"
    else:
        launcher, script = folder / "host", f"#!/bin/sh\nexec {shlex.join(command)}\n"
    launcher.write_bytes(os.fsencode(script))
    launcher.chmod(0o700)
    return launcher
