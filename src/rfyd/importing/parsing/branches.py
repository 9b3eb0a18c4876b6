"""JSON and YAML as a tree, whose leaves are numbered as a text's lines are."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from rfyd.errors import NotAllowed
from rfyd.importing.parsing.json_yaml import MAX_NESTING, TOO_DEEP, mapping, sequence, words


@dataclass(slots=True, eq=False)
class Branch:
    key: str
    parent: "Branch | None"
    first: int  # the number of its first leaf
    last: int = 0
    text: str = ""  # of a leaf
    is_list: bool = False
    children: list["Branch"] = field(default_factory=list)

    @property
    def path(self) -> str:
        return f"{self.parent.path.rstrip('/')}/{self.key[:80]}" if self.parent else "/"

    def leaves(self) -> Iterator["Branch"]:
        waiting = [self]
        while waiting:
            branch = waiting.pop()
            waiting += reversed(branch.children)
            yield from () if branch.children else (branch,)


def tree_of(whole: object, without: frozenset[int] = frozenset()) -> Branch:
    """The objects whose ids are in `without` are left bare, and the other leaves keep their numbers."""

    def grown(value: object, branch: Branch, depth: int) -> Branch:
        if depth > MAX_NESTING:
            raise NotAllowed(TOO_DEEP)
        branch.text, branch.is_list = words(value), isinstance(value, list)
        branch.last = first = branch.first
        for key, each in mapping(value).items() or enumerate(sequence(value)):
            branch.children.append(child := grown(each, Branch(words(key), branch, first), depth + 1))
            branch.last, first = child.last, child.last + 1
        branch.children = [] if id(value) in without else branch.children
        return branch

    return grown(whole, Branch("", None, 1), 0)
