"""Conflicts, which settle a scene in one roll and ask what success will cost."""
