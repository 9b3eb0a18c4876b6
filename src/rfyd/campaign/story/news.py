"""Which records are new to a reader. A merge puts them among the old ones, so they are not always the last."""

from rfyd.campaign.story.log import STANDING, Log
from rfyd.campaign.story.records import is_automatic


def newest(log: Log, read: int, most: int) -> list[int]:
    """The numbers of the last records that the log has gained since it had `read` of them."""
    return sorted([*_merged(log, read), *played(log, read, most)])[-most:]


def played(log: Log, read: int, most: int) -> list[int]:
    """Those of them that were played in this copy. Such records keep their order, so the new ones are the last."""
    count = max(log.revision() - read - len(_merged(log, read)), 0)
    query = "SELECT revision FROM log WHERE coalesce(arrived, 0) <= ? ORDER BY revision DESC LIMIT ?"
    return sorted(number for (number,) in log.connection.execute(query, (read, min(count, most))))


def _merged(log: Log, read: int) -> list[int]:
    query = "SELECT revision FROM log WHERE arrived AND arrived > ?"
    return [number for (number,) in log.connection.execute(query, (read,))]


def merged_entries(log: Log, read: int = 0) -> list[int]:
    """The standing entries that merges have brought since then. With no `read`, those of a merge that came last."""
    query = """SELECT revision, id FROM log CROSS JOIN moves USING (revision)
        WHERE arrived AND arrived > ? AND +standing = ? AND amends IS NULL"""
    last = log.revision() - 1
    rows = log.connection.execute(query, (min(read or last, last), STANDING))
    return sorted(number for number, id in rows if not is_automatic(id))
