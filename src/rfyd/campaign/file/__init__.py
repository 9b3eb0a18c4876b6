"""A campaign's file: opening it, checking it, mending it, and its backups and rescues."""
