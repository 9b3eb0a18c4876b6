"""Adding a picture to a campaign. A play line cannot name a file, so pictures need their own entry point."""

from pathlib import Path

from rfyd.campaign.ledger import Ledger, Reply
from rfyd.campaign.story.pictures.picture_checks import checked_picture
from rfyd.campaign.story.pictures.pictures import MAX_BYTES
from rfyd.engine import Move
from rfyd.engine.pictures import picture_markdown
from rfyd.errors import StorageError
from rfyd.files import expanded
from rfyd.language.values import check_text
from rfyd.rules.notebook.pages import MAX_CAPTION, Page
from rfyd.rules.story.scenes import Story


def store_picture(ledger: Ledger, data: bytes, guest: str | None = None) -> str:
    """Keep a picture until a move uses it, and give its hash. `guest` is the uploader's name, if not the host."""
    ledger.uploads.add(picture := checked_picture(data), guest)
    return picture.hash


def read_picture(file: Path) -> bytes:
    """Checked, and without what a camera noted in it."""
    try:
        with expanded(file).open("rb") as source:
            data = source.read(MAX_BYTES + 1)
    except OSError as error:
        raise StorageError(f"Could not read {file}: {error.strerror}.") from error
    from rfyd.picture_metadata import without_metadata

    return without_metadata(checked_picture(data))


def attach(ledger: Ledger, file: Path, page: str = "", caption: str = "") -> Reply:
    """Add a picture to the journal, or to a page. A page that has a picture keeps it, and gets this in its notes."""
    caption = check_text(caption.strip(), MAX_CAPTION, "A caption")
    data = read_picture(file)
    with ledger.writing() as view:
        hash = view.pictures.add(data)
        move: Move = Story(picture_markdown(hash, caption))
        if page.strip():
            found = view.notebook.find(page)
            if found.picture in ("", hash):
                move = Page(found.name, id=found.id, picture=hash, caption=caption or None)
            else:
                move = Page(found.name, id=found.id, note=picture_markdown(hash, caption))
        return ledger.apply_in(view, move)
