"""Two runtimes behind one interface."""
