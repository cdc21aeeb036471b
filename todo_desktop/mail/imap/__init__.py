"""Reading a mailbox over IMAP, without changing it."""
