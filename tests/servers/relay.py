"""A TLS relay in front of the tests' Dovecot, which records the conversation and misbehaves as a test tells it to."""

import socket
import ssl
import threading
from contextlib import suppress
from select import select

from tests.servers.dovecot import HOST


class Cut(Exception):
    """Raised by a hook to drop the connection, after sending the client its argument if it has one."""


class Relay:
    def __init__(self, dovecot):
        self.commands, self.answers = [], []
        self.on_command = lambda line: None
        """Returns what to answer in the server's place (nothing at all, for a hang), or None to pass the line on."""
        self.on_answer = lambda line: line
        self._dovecot = dovecot
        self._listener = socket.create_server((HOST, 0))
        self._clients = []
        self.port = self._listener.getsockname()[1]
        self.present(dovecot.certificate)
        threading.Thread(target=self._accept, daemon=True).start()

    def present(self, certificate):
        self._context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        certificate.configure_cert(self._context)

    def count(self, word):
        return sum(word in line for line in self.commands)

    def cut_all(self):
        for client in self._clients:
            with suppress(OSError):
                socket.socket.shutdown(client, socket.SHUT_RDWR)

    def stop(self):
        with suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()
        self.cut_all()

    def _accept(self):
        with suppress(OSError):
            while True:
                threading.Thread(target=self._serve, args=[self._listener.accept()[0]], daemon=True).start()

    def _serve(self, plain):
        trust = ssl.create_default_context(cafile=self._dovecot.ca_file)
        with (
            suppress(OSError),
            self._context.wrap_socket(plain, server_side=True) as client,
            trust.wrap_socket(socket.create_connection((HOST, self._dovecot.port)), server_hostname=HOST) as server,
        ):
            self._clients.append(client)
            for side in (client, server):
                side.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            try:
                self._pump(client, server)
            except Cut as cut:
                client.sendall(b"".join(cut.args))

    def _pump(self, client, server):
        unfinished = {client: b"", server: b""}
        while True:
            for side in select([client, server], [], [])[0]:
                if not (data := side.recv(1 << 20)):
                    return
                *lines, unfinished[side] = (unfinished[side] + data).split(b"\r\n")
                for line in lines:
                    (self._command if side is client else self._answer)(line + b"\r\n", client, server)

    def _command(self, line, client, server):
        self.commands.append(line)
        instead = self.on_command(line)
        if instead is None:
            server.sendall(line)
        elif instead:
            client.sendall(instead.replace(b"TAG", line.split()[0]))

    def _answer(self, line, client, _server):
        self.answers.append(line)
        if changed := self.on_answer(line):
            client.sendall(changed)
