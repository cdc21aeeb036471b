"""The app's side of the Thunderbird add-on, whose own files are in resources/addon."""
