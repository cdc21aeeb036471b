"""The SQLite file that holds the mail, the model's predictions, the user's to-dos and their corrections."""
