"""Message files and IMAP in; clean text out."""
