"""`todo-desktop thunderbird`: set up the add-on, or take it away."""

import argparse
from pathlib import Path

from todo_desktop.cli.output import Commands, say


def register(commands: Commands) -> None:
    actions = commands.add_parser("thunderbird", help="set up the add-on for Thunderbird").add_subparsers(
        required=True, metavar="ACTION"
    )
    install = actions.add_parser("install", help="let Thunderbird start the app, and write the add-on's .xpi file")
    install.add_argument("-o", "--output", type=Path, metavar="FILE", help="where to write the .xpi")
    install.set_defaults(run=_install)
    actions.add_parser("uninstall", help="take that back; your list stays").set_defaults(run=_uninstall)


def _install(args: argparse.Namespace) -> int:
    from todo_desktop.core.settings import default_home
    from todo_desktop.thunderbird.install import install

    manifest, addon = install(default_home(), args.output)
    say(f"Registered the app with Thunderbird, in {manifest}")
    say("In Thunderbird, open Add-ons and Themes, press the gear, choose Install Add-on From File, and pick")
    say(str(addon))
    return 0


def _uninstall(_: argparse.Namespace) -> int:
    from todo_desktop.core.settings import default_home
    from todo_desktop.thunderbird.install import uninstall

    uninstall(default_home())
    say("Thunderbird can no longer start the app. Remove the add-on in Thunderbird's Add-ons and Themes.")
    return 0
