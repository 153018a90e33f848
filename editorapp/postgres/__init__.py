"""A database engine: Django's PostgreSQL backend, with writers that take turns."""
