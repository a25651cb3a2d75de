"""A study's data: the database, its migrations, the annotations and the records."""
