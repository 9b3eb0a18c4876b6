"""Takes over `co-op/invitations.json`, where earlier releases kept invitations."""

from contextlib import suppress
from pathlib import Path

import msgspec

from rfyd.campaign.library.folder import Library, NoCampaign
from rfyd.errors import Refusal, StorageError
from rfyd.web.access.invitation_tokens import Invitation, Tokens, new_token

_JSON, _LOCK = "invitations.json", "lock"


class _Released(msgspec.Struct):
    host_token: str = ""
    host_name: str = ""
    former_host_names: list[str] = []
    by_id: dict[str, Invitation] = {}
    campaigns: dict[str, Invitation] = {}


def read_json(folder: Path) -> Tokens | None:
    try:
        old = msgspec.json.decode((folder / _JSON).read_bytes(), type=_Released)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, msgspec.DecodeError, UnicodeDecodeError) as error:
        raise StorageError(f"{folder / _JSON} is damaged. Delete it, and invite your friends again.") from error
    return Tokens(old.host_token or new_token(), old.host_name, old.former_host_names, old.by_id, old.campaigns)


def remove_json(folder: Path) -> None:
    """Once the database holds it all. If it stayed, deleting the database would bring withdrawn links back."""
    for name in (_JSON, _LOCK):
        with suppress(OSError):
            (folder / name).unlink()


def find_ids(tokens: Tokens, library: Library) -> None:
    """The first release went by name. The invitation to a campaign that cannot be read waits for the next start."""
    for name, invitation in list(tokens.by_name.items()):
        with suppress(Refusal):
            with suppress(NoCampaign):
                invitation.names = [name]
                tokens.by_id.setdefault(library.find(name).id, invitation)
            del tokens.by_name[name]
