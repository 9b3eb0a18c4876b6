"""Worlds: a setting's tables, pages, monsters, house rules and adventures, as one Markdown file."""
