"""Debian's Dovecot on loopback, with TLS from a throwaway authority. Runs as root or as an ordinary user."""

import grp
import os
import pwd
import shlex
import shutil
import socket
import ssl
import subprocess
import tempfile
import time
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import trustme
from imapclient import IMAPClient

from todo_desktop.core.accounts import Account, Server

HOST = "127.0.0.1"
CONFIGURATION = """
base_dir = {root}/run
state_dir = {root}/state
log_path = {root}/log
protocols = imap
listen = {host}
default_internal_user = {user}
default_internal_group = {group}
default_login_user = {user}
first_valid_uid = 1
ssl = required
ssl_cert = <{root}/server.pem
ssl_key = <{root}/server.pem
auth_mechanisms = plain xoauth2
auth_failure_delay = 0
mail_location = maildir:~/Maildir
mail_fsync = never
mail_max_userip_connections = 100
mailbox_idle_check_interval = 1 secs
passdb {{
  driver = passwd-file
  mechanisms = plain
  args = {root}/users/%u
}}
passdb {{
  driver = oauth2
  mechanisms = xoauth2
  args = {root}/oauth2.conf
}}
userdb {{
  driver = static
  args = uid={user} gid={group} home={root}/homes/%u allow_all_users=yes
}}
namespace inbox {{
  inbox = yes
  separator = /
  mailbox Sent {{
    special_use = \\Sent
  }}
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  service_count = 0
  inet_listener imap {{
    port = {starttls_port}
  }}
  inet_listener imaps {{
    port = {port}
  }}
}}
"""


def free_port():
    with socket.create_server((HOST, 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition, seconds=60):
    """The condition's first true value. The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return value


class Dovecot:
    def __init__(self, token_info_url):
        program = shutil.which("dovecot", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
        assert program, "these tests need Dovecot: apt-get install dovecot-imapd"
        # Not pytest's folder: socket paths must be short, and Dovecot's own user must be let in.
        self.root = Path(tempfile.mkdtemp(prefix="dovecot-"))
        self._owner = pwd.getpwnam("dovecot") if os.geteuid() == 0 else pwd.getpwuid(os.geteuid())
        self.port, self.starttls_port = free_port(), free_port()
        self.ca_file = self.root / "ca.pem"
        self._numbers = count(1)

        self.authority = trustme.CA()
        self.authority.cert_pem.write_to_path(self.ca_file)
        self.certificate = self.authority.issue_cert(HOST)
        self.certificate.private_key_and_cert_chain_pem.write_to_path(self.root / "server.pem")
        (self.root / "users").mkdir()
        (self.root / "homes").mkdir()
        (self.root / "oauth2.conf").write_text(f"tokeninfo_url = {token_info_url}\nusername_attribute = email\n")
        (self.root / "dovecot.conf").write_text(
            CONFIGURATION.format(
                root=self.root,
                host=HOST,
                port=self.port,
                starttls_port=self.starttls_port,
                user=self._owner.pw_name,
                group=grp.getgrgid(self._owner.pw_gid).gr_name,
            )
        )
        for folder in (self.root, self.root / "homes"):
            os.chown(folder, self._owner.pw_uid, self._owner.pw_gid)
        self._process = subprocess.Popen([program, "-F", "-c", self.root / "dovecot.conf"])
        wait_until(self._listening)

    def _listening(self):
        assert self._process.poll() is None, "Dovecot did not start"
        with socket.socket() as probe:
            return probe.connect_ex((HOST, self.port)) == 0

    def stop(self):
        self._process.terminate()
        self._process.wait()
        shutil.rmtree(self.root, ignore_errors=True)

    def new_mailbox(self, password="correct horse", sent="Sent"):
        mailbox = Mailbox(self, f"alex{next(self._numbers)}@example.org", password)
        if sent:
            mailbox.create(sent)
        return mailbox


class Mailbox:
    """One user's mail, and what their other mail program would do with it."""

    def __init__(self, server, address, password):
        self.server, self.address = server, address
        self._password_file = server.root / "users" / f"{address}.password"
        self.password_command = f"cat {shlex.quote(str(self._password_file))}"
        self.password = password
        self._password_file.write_text(f"{password}\n", encoding="utf-8")
        (server.root / "users" / address).write_text(f"{address}:{{PLAIN}}{password}\n", encoding="utf-8")

    def account(self, **server):
        defaults = {
            "host": HOST,
            "port": self.server.port,
            "ca_file": str(self.server.ca_file),
            "password_command": self.password_command,
        }
        return Account(address=self.address, source=Server(**defaults | server))

    @property
    def cli_options(self):
        return [
            *("--host", HOST, "--port", str(self.server.port)),
            *("--ca-file", str(self.server.ca_file), "--password-command", self.password_command),
        ]

    @contextmanager
    def client(self):
        context = ssl.create_default_context(cafile=self.server.ca_file)
        with IMAPClient(HOST, self.server.port, ssl_context=context, timeout=60) as client:
            client.socket().setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            client.plain_login(self.address, self.password)
            yield client

    def create(self, folder):
        with self.client() as client:
            client.create_folder(folder)

    def deliver(self, raw, folder="INBOX", *, received=None, flags=()):
        with self.client() as client:
            client.append(folder, raw, flags, received)

    def deliver_all(self, raws, folder="INBOX"):
        with self.client() as client:
            client.multiappend(folder, raws)

    def flags(self, folder="INBOX"):
        with self.client() as client:
            client.select_folder(folder, readonly=True)
            return [flags for _, flags in sorted(client.get_flags(client.search()).items())]
