"""Ideas from the tables: random worlds, heroes, scenes, monsters and pages."""
