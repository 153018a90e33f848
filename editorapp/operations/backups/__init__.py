"""Backups: a whole database as one ZIP file, which SQLite and PostgreSQL can both restore."""
