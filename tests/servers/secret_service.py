"""GNOME Keyring on a private D-Bus, with its files in a folder of its own."""

import os
import shutil
import subprocess
from contextlib import ExitStack, closing, contextmanager

from tests.servers.dovecot import wait_until

BUS = """<busconfig>
  <type>session</type>
  <listen>unix:tmpdir=/tmp</listen>
  <policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>"""


@contextmanager
def secret_service(folder, monkeypatch):
    import secretstorage

    def start(*command, **options):
        assert shutil.which(command[0]), "this test needs: apt-get install dbus gnome-keyring"
        process = running.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL, **options))
        running.callback(process.terminate)
        return process

    def ready():
        with closing(secretstorage.dbus_init()) as connection:
            if not secretstorage.check_service_availability(connection):
                return False
            return any(found.get_label() == "Login" for found in secretstorage.get_all_collections(connection))

    folder.mkdir(mode=0o700)
    (folder / "bus.conf").write_text(BUS)
    with ExitStack() as running:
        bus = start("dbus-daemon", f"--config-file={folder}/bus.conf", "--print-address", stdout=subprocess.PIPE)
        address = bus.stdout.readline().decode().strip()
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", address)
        environment = {"PATH": os.environ["PATH"], "DBUS_SESSION_BUS_ADDRESS": address}
        environment |= dict.fromkeys(("HOME", "XDG_RUNTIME_DIR"), str(folder))
        options = {"env": environment, "stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL}
        daemon = start("gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets", **options)
        daemon.stdin.write(b"keyring password")
        daemon.stdin.close()
        wait_until(ready)
        yield
