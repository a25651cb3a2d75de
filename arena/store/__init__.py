"""A study's `data/` folder: the database, its migrations, and where the records are."""
