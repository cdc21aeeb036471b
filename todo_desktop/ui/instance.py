"""One running app for each data folder. Starting another brings up the first one's window."""

import hashlib
import os
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, Signal
from PySide6.QtNetwork import QLocalServer, QLocalSocket


class Instance(QObject):
    summoned = Signal()

    def __init__(self, home: Path) -> None:
        super().__init__()
        self._name = "todo-desktop-" + hashlib.sha256(os.fsencode(home.resolve())).hexdigest()[:16]
        self._lock = QLockFile(str(home / "window.lock"))
        self._lock.setStaleLockTime(0)  # Stale only when its process is gone, however old it is.
        self._server = QLocalServer(self)
        self._server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
        self._server.newConnection.connect(self._answer)

    def claim(self) -> bool:
        """False if the app is running already, in which case it has been told to show itself."""
        if self._lock.tryLock(0) or self._lock.error() != QLockFile.LockError.LockFailedError:
            QLocalServer.removeServer(self._name)
            self._server.listen(self._name)
            return True
        call = QLocalSocket(self)
        call.connectToServer(self._name)
        call.waitForConnected(2000)
        return False

    def release(self) -> None:
        self._server.close()
        self._lock.unlock()

    def _answer(self) -> None:
        self._server.nextPendingConnection().deleteLater()  # The call itself is the message: nothing is read.
        self.summoned.emit()
