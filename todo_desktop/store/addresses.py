"""The user's own addresses, and the senders that they have muted."""

from collections.abc import Collection
from sqlite3 import Connection

from todo_desktop.store.columns import IN_LIST, listed


def own(db: Connection) -> set[str]:
    return {address for (address,) in db.execute("SELECT address FROM own_addresses")}


def own_in_files(db: Connection) -> set[str]:
    return {address for (address,) in db.execute("SELECT address FROM own_addresses WHERE account IS NULL")}


def set_own(db: Connection, account: int | None, addresses: Collection[str]) -> None:
    db.execute("DELETE FROM own_addresses WHERE account IS ?", (account,))
    db.executemany("INSERT INTO own_addresses VALUES (?, ?)", ((address, account) for address in addresses))


def account_of(db: Connection, addresses: Collection[str]) -> int | None:
    """The first account that has one of them."""
    query = f"SELECT min(account) FROM own_addresses WHERE address {IN_LIST}"
    account: int | None = db.execute(query, (listed(addresses),)).fetchone()[0]
    return account


def has_account(db: Connection, account: int) -> bool:
    return db.execute("SELECT 1 FROM accounts WHERE id = ?", (account,)).fetchone() is not None


def delete_account(db: Connection, account: int) -> None:
    """Its addresses, cursors and copies go with it."""
    db.execute("DELETE FROM accounts WHERE id = ?", (account,))


def muted(db: Connection) -> list[str]:
    return [address for (address,) in db.execute("SELECT address FROM muted ORDER BY address")]


def set_muted(db: Connection, address: str, mute: bool) -> set[int]:
    """Returns the to-dos that this hides or shows."""
    db.execute("INSERT OR IGNORE INTO muted VALUES (?)" if mute else "DELETE FROM muted WHERE address = ?", (address,))
    query = """
        SELECT todo FROM suggestions JOIN todos ON id = todo
        WHERE state = 'suggested' AND incoming AND person_address = ?"""
    return {todo for (todo,) in db.execute(query, (address,))}
