"""Lets an open page skip the parts that it already holds, which are most of it."""

from hashlib import blake2s


class FragmentHashes:
    def __init__(self, held: str) -> None:
        self._held = set(held.split(","))

    @staticmethod
    def of(*sources: object) -> str:
        """`sources` must hold everything that the part is drawn from."""
        return blake2s(repr(sources).encode(), digest_size=6).hexdigest()

    def is_held(self, fragment_hash: str) -> bool:
        return fragment_hash in self._held
