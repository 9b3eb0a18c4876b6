"""The player's library: its campaigns, its bin and its backup, and restoring into it."""
