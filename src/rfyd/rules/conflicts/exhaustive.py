"""Every handful of a pool's dice that some tracks can hold, worked out at once. It settles what a search cannot.

A handful is so many dice of each cost, and its number has those counts as digits. A set of handfuls is one large
integer with a bit for each, so a single shift adds a die to all of them. A pool has at most 20 rolled dice of 12 costs,
and the rest are alike, which makes under three million handfuls.
"""

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from functools import cached_property
from math import prod


class Handfuls:
    """`costs` come highest first. A track is its room, and whether it takes any one die instead, as the unhurt do."""

    def __init__(self, costs: Sequence[int], tracks: Sequence[tuple[int, bool]]) -> None:
        self.costs, self.counts, total = costs, Counter(costs), sum(costs)
        self.tracks = [(min(room, total), any_one) for room, any_one in tracks]
        self.stride: dict[int, int] = {}  # what one die of each cost adds to a handful's number
        for cost in sorted(self.counts, key=self.counts.__getitem__):
            self.stride[cost] = prod(self.counts[each] + 1 for each in self.stride)
        self.size = prod(count + 1 for count in self.counts.values())

    @property
    def work(self) -> int:
        """About how many bits `most_placed` has to shift."""
        return self.size * sum(max(0, room + 1 - cost) + one for room, one in self.tracks for cost in self.counts)

    def most_placed(self) -> tuple[int, list[int]]:
        """The fewest of the highest dice that must be left over, and the index of a track for each of the others."""
        order = sorted(range(len(self.tracks)), key=self.tracks.__getitem__, reverse=True)
        held = [1]  # by no track, by the first, by the first two, and so on
        for at in order:
            room, any_one = self.tracks[at]
            after = deque(self._by_room(held[-1], room), maxlen=1)[0]
            for cost in self.counts if any_one else ():
                after |= self._with_a_die(held[-1], cost)
            held.append(after)
        over, handful = 0, self.size - 1
        while not held[-1] >> handful & 1:
            over, handful = over + 1, handful - self.stride[self.costs[over]]
        takers: dict[int, list[int]] = {cost: [] for cost in self.counts}
        for at, before in zip(reversed(order), reversed(held[:-1]), strict=True):
            for cost in self._share(handful, before, *self.tracks[at]):
                takers[cost].append(at)
                handful -= self.stride[cost]
        return over, [takers[cost].pop() for cost in self.costs[over:]]

    @cached_property
    def _short_of(self) -> dict[int, int]:
        """For each cost, the handfuls that lack at least one die of it."""
        masks = {}
        for cost, stride in self.stride.items():
            mask, period = (1 << stride * self.counts[cost]) - 1, stride * (self.counts[cost] + 1)
            while period < self.size:
                mask, period = mask | mask << period, period * 2
            masks[cost] = mask
        return masks

    def _with_a_die(self, handfuls: int, cost: int) -> int:
        return (handfuls & self._short_of[cost]) << self.stride[cost]

    def _by_room(self, before: int, room: int) -> Iterator[int]:
        """What can be held with one more track of no room, then of 1, and so on up to `room`."""
        last = deque([before], maxlen=max(self.counts, default=1))
        yield before
        for _ in range(room):
            handfuls = last[-1]
            for cost in self.counts:
                if cost <= len(last):
                    handfuls |= self._with_a_die(last[-cost], cost)
            last.append(handfuls)
            yield handfuls

    def _costs_in(self, handful: int) -> list[int]:
        return [cost for cost, stride in self.stride.items() if handful // stride % (self.counts[cost] + 1)]

    def _share(self, handful: int, before: int, room: int, any_one: bool) -> Iterator[int]:
        """The costs that one track takes of a handful, so that the tracks before it can hold the rest."""
        for cost in self._costs_in(handful) if any_one else ():
            if before >> handful - self.stride[cost] & 1:
                yield cost
                return
        smaller = []
        for handfuls in self._by_room(before, room):
            if handfuls >> handful & 1:
                break
            smaller.append(handfuls)
        room = len(smaller)
        while not before >> handful & 1:
            fitting = (cost for cost in self._costs_in(handful) if cost <= room)
            cost = next(cost for cost in fitting if smaller[room - cost] >> handful - self.stride[cost] & 1)
            room, handful = room - cost, handful - self.stride[cost]
            yield cost
