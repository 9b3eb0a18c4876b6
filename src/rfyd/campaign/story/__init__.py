"""The log of a campaign within one transaction, and all that is read from it."""
