"""What the connections to mail and calendar servers share: secrets, certificates and kinds of failure."""
