"""Look after a database: backups, and the demo."""
