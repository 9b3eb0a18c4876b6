"""The names under which a player's own notes were left."""

from rfyd.web.request import Player


def names_of(player: Player) -> tuple[str, ...]:
    """The host played with no name before giving one, and still does in a terminal."""
    return (player.name, "") if player.is_host else (player.name,)
