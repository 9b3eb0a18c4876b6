"""Single rolls: tests, the oracle, interrupts, tables and sparks."""
