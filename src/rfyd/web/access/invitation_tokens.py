"""The secrets of a library: the host's link, each invitation's link and each guest's seat."""

from secrets import token_urlsafe

import msgspec


def new_token() -> str:
    return token_urlsafe(24)


class Invitation(msgspec.Struct):
    token: str = msgspec.field(default_factory=new_token)
    guests: dict[str, str] = {}  # each seat's token, with its player's name
    names: list[str] = []  # what the campaign has been called since the invitation was made, the latest last


class Tokens(msgspec.Struct):
    host_token: str = msgspec.field(default_factory=new_token)
    host_name: str = ""
    former_host_names: list[str] = []
    by_id: dict[str, Invitation] = {}
    by_name: dict[str, Invitation] = {}  # the first release's, until each campaign's id has been read
