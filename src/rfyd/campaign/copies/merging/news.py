"""What another copy adds to ours. Two copies mostly begin alike, and that part is worked on only once."""

from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

from rfyd.campaign.copies.merging.originals import Reading, RecordSet, record_set, union
from rfyd.campaign.copies.merging.outcome import Result
from rfyd.campaign.story.log import Log
from rfyd.campaign.story.records import Record, is_gap

_content = attrgetter("revision", "id", "kind", "events", "target", "original")


class Comparison(NamedTuple):
    result: Result
    ours: RecordSet
    both: RecordSet


def compared(log: Log, theirs: Sequence[Record]) -> Comparison:
    ours = record_set(log.records_without_replies())
    reading, alike = Reading(), 0
    for own, other in zip(ours.values(), theirs, strict=False):
        if _content(own.record) != _content(other):
            break
        reading.pass_by(other.revision, other.id, own.original)
        alike += 1
    rest = {record.id: reading.add(record) for record in theirs[alike:] if not is_gap(record)}
    gained = union({id: ours[id] for id in rest if id in ours}, rest)
    we_lack = any(ours.get(id) is not each for id, each in gained.items())
    if ours.keys() <= {record.id for record in theirs}:
        return Comparison("forward" if we_lack else "same", ours, ours | gained)
    return Comparison("joined" if we_lack else "ahead", ours, ours | gained)
