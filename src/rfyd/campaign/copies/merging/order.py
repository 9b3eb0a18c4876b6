"""The order of a set of records. It depends on the set alone, so every copy that holds the set finds the same."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rfyd.campaign.copies.merging.originals import RecordSet, Shared


class _Run(NamedTuple):
    """Records that one copy played in a row, and that stay together: a scene, or what lies between two."""

    records: list[Shared]
    opens: bool
    ends: bool

    @property
    def when(self) -> tuple[str, str]:
        return self.records[0].when


def ordered(records: RecordSet) -> list[Shared]:
    """Runs go in the order played, and no record goes before one that it had seen, whatever the clocks said."""
    seen = {id: [other for other in each.original.after if other in records] for id, each in records.items()}
    waiting, followers, ready = Counter[str](), defaultdict[str, list[_Run]](list), list[_Run]()
    lead_to_an_end = set[str]()
    for strand in _strands(records, seen):
        runs = list(_runs(strand))
        last_end = max((at for at, run in enumerate(runs) if run.ends), default=-1)
        lead_to_an_end.update(run.records[0].id for run in runs[: last_end + 1])
        for run in runs:
            first = run.records[0].id
            waiting[first] = len(seen[first])
            for other in seen[first]:
                followers[other].append(run)
            if not seen[first]:
                ready.append(run)
    order: list[Shared] = []
    while ready:
        # A scene that is still open waits for the other copies' finished ones, so that play can go on in it.
        any_ends = any(run.records[0].id in lead_to_an_end for run in ready)
        run = ready.pop(min(range(len(ready)), key=lambda at: _rank(ready[at], any_ends)))
        order += run.records
        for follower in (follower for each in run.records for follower in followers.get(each.id, ())):
            waiting[first := follower.records[0].id] -= 1
            if not waiting[first]:
                ready.append(follower)
    if len(order) != len(records):
        raise ValueError("its records have seen each other in a circle")
    return order


def _rank(run: _Run, any_ends: bool) -> tuple[bool, tuple[str, str]]:
    return any_ends and run.opens and not run.ends, run.when


def _strands(records: RecordSet, seen: dict[str, list[str]]) -> Iterator[list[Shared]]:
    """A strand goes on with the earliest record that had seen just its last. One made after a merge begins anew."""
    following: dict[str, Shared] = {}
    for id, each in records.items():
        if len(seen[id]) == 1 and ((rival := following.get(seen[id][0])) is None or each.when < rival.when):
            following[seen[id][0]] = each
    followers = {each.id for each in following.values()}
    for id, each in records.items():
        if id not in followers:
            strand = [each]
            while after := following.get(strand[-1].id):
                strand.append(after)
            yield strand


def _runs(strand: Sequence[Shared]) -> Iterator[_Run]:
    """Only an undo within the strand counts here, so that playing on never changes the order of what came before."""
    flips = {each.original.about[-1]: each.original.flips for each in strand if each.original.flips}
    run, opens = list[Shared](), False
    for each in strand:
        scene = each.original.scene if each.original.scene and not flips.get(each.id, 0) % 2 else ""
        if scene == "opens":
            if run:
                yield _Run(run, opens, ends=False)
            run, opens = [], True
        run.append(each)
        if scene == "ends":
            yield _Run(run, opens, ends=True)
            run, opens = [], False
    if run:
        yield _Run(run, opens, ends=False)


def last_meeting(order: Sequence[Shared], before: int) -> int:
    """The greatest count of first records, up to `before`, all of which every later record had seen."""
    place = {each.id: at for at, each in enumerate(order)}
    first_seen: dict[int, int] = {}
    firsts = defaultdict[int, list[int]](list)  # by the place of the last record that they had seen
    seen = [[place[id] for id in each.original.after if id in place] for each in order]
    newest = [0]  # for each count, how many of those records no other among them had seen
    for at, places in enumerate(seen):
        newest.append(newest[-1] + 1 - sum(first_seen.setdefault(other, at) == at for other in places))
        firsts[max(places, default=-1)].append(at)
    roots = {at for last, group in firsts.items() if last < before for at in group if at >= before}
    for count in range(before, 0, -1):
        if all(sum(first_seen[other] >= count for other in seen[at]) == newest[count] for at in roots):
            return count
        roots = (roots - set(firsts[count - 1])) | {count - 1}
    return 0
