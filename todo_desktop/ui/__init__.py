"""The tray app and its window. It paints, and leaves all other work to the facade, in the background."""
