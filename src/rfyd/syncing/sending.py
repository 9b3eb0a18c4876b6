"""What a campaign holds that its place lacks, as parcels. They hold what a copy to send would."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import msgspec

from rfyd.campaign.copies.merging.originals import Reading
from rfyd.campaign.copies.withholding import standing_records
from rfyd.campaign.file.schema import FORMAT
from rfyd.campaign.ledger import Ledger
from rfyd.campaign.story.pictures.picture_uses import HASH
from rfyd.campaign.story.records import is_gap
from rfyd.syncing.link import Mark
from rfyd.syncing.parcels import Carried, Parcel, picture_fingerprint

PARCEL_BYTES = 2_000_000  # a parcel ends with the record or picture that takes it past this


class Unsent(NamedTuple):
    meta: dict[str, str]
    records: list[Carried]
    pictures: list[str]
    held: set[str]  # the records that those had seen, as far as this copy holds them
    mark: Mark


def unsent(ledger: Ledger, mark: Mark | None, in_place: Callable[[], set[bytes]]) -> Unsent:
    """Where play has only gone on since the `mark`, the rest of the log is not read."""
    with ledger.view() as view:
        log = view.log
        goes_on = mark and mark.is_start_of(log) and not log.has_undo_after(mark.revision)
        after, newest = (mark.revision, mark.newest) if mark and goes_on else (0, [])
        reading, known = Reading(newest, log.id_at), set[bytes]() if goes_on else in_place()
        rows = standing_records(view, notes_to_self=False, after=after, newest=newest)
        records = [Carried.of(reading.add(row)) for row in rows if not is_gap(row)]
        named = sorted(filter(view.pictures.holds, set(HASH.findall(msgspec.json.encode(records).decode()))))
        known = in_place() if named and goes_on else known
        records = [each for each in records if each.fingerprint() not in known]
        seen = {id for each in records for id in each.original.after}
        return Unsent(
            {key: log.meta()[key] for key in ("id", "origin", "seed", "created")},
            records,
            [hash for hash in named if picture_fingerprint(hash) not in known],
            set(filter(log.holds, seen)),
            Mark(view.revision, log.id_at(view.revision), log.dice_seed(), sorted(reading.newest)),
        )


def parcels_of(ledger: Ledger, unsent: Unsent) -> Iterator[Parcel]:
    """At least one. Pictures go first, so that no record arrives without its own."""
    parcel, size = Parcel(FORMAT, ledger.name, unsent.meta), 0
    for each in list[str | Carried]([*unsent.pictures, *unsent.records]):
        if size > PARCEL_BYTES:
            yield _with_needs(parcel, unsent.held)
            parcel, size = Parcel(FORMAT, ledger.name, unsent.meta), 0
        if isinstance(each, Carried):
            parcel.records.append(each)
            size += len(msgspec.json.encode(each))
        else:
            with ledger.view() as view:
                picture = view.pictures.get(each)
            parcel.pictures += [picture.data] if picture else []
            size += len(picture.data) if picture else 0
    yield _with_needs(parcel, unsent.held)


def _with_needs(parcel: Parcel, held: set[str]) -> Parcel:
    seen = {id for each in parcel.records for id in each.original.after}
    parcel.needs = sorted(seen.intersection(held) - {each.id for each in parcel.records})
    return parcel
