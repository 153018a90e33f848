"""Running an installation: its commands, health check, status page and backups."""
