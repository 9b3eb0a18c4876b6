"""The exceptions that rfyd raises to refuse a request. Each message names the cause and what to do next."""

from collections.abc import Callable, Sequence
from typing import Self


class Refusal(Exception):
    """A request that was turned down. Nothing was changed.

    The `cause` can be shown anywhere. The `advice` names a play command, so it suits only a place where lines are
    typed, and `shell` names a shell command, so it suits no page. `str()` gives all three, or else `worded`.
    """

    kind = "refused"
    field = ""
    rejected = ""

    def __init__(self, cause: str, *, advice: str = "", shell: str = "", worded: str = "") -> None:
        super().__init__(worded or " ".join(filter(None, (cause, advice, shell))))
        self.cause, self.advice, self.shell = cause, advice, shell

    def about(self, field: str) -> Self:
        """Name the option at fault, so that a form can show the refusal beside its field."""
        self.field = field
        return self

    def of_value(self, value: str) -> Self:
        """Name the words at fault, where their option is not known. `play` finds the option that holds them."""
        self.rejected = value
        return self

    def reworded(self, change: Callable[[str], str]) -> Self:
        """The same refusal, with this change made to its message and to its cause."""
        self.args, self.cause = (change(str(self)),), change(self.cause)
        return self

    def as_json(self) -> dict[str, object]:
        cause = "" if self.cause == str(self) else self.cause
        parts = {"field": self.field, "cause": cause, "advice": self.advice, "shell": self.shell}
        return {"ok": False, "error": str(self), "kind": self.kind} | {key: text for key, text in parts.items() if text}


class NotUnderstood(Refusal):
    """The words, numbers or file could not be read."""

    kind = "not-understood"


class NotAllowed(Refusal):
    """The request is clear, but the rules or a limit forbid it now."""

    kind = "not-allowed"


class Ambiguous(Refusal):
    """The request could mean more than one thing."""

    kind = "ambiguous"


class StorageError(Refusal):
    """A file is missing, foreign, damaged, read-only, busy or too new, or the disk is full."""

    kind = "storage"


class DieNeeded(NotUnderstood):
    """The typed faces ran out. Ask for `count` more of `die`, and play the move again."""

    def __init__(self, die: str, purpose: str, count: int, groups: Sequence[str] = ()) -> None:
        more = f" ({count} more of them)" if count > 1 else ""
        super().__init__(f"Too few dice: next is a {die}{f' for {purpose}' if purpose else ''}{more}.")
        self.die, self.purpose, self.count, self.groups = die, purpose, count, list(groups)

    def as_json(self) -> dict[str, object]:
        needs = {"die": self.die, "purpose": self.purpose, "count": self.count}
        return super().as_json() | {"needs": needs | ({"groups": self.groups} if self.groups else {})}


class NeedsAnswer(NotAllowed):
    """The move needs the player's confirmation or choice: play it again with `key=value`."""

    def __init__(self, question: str, key: str, value: str = "yes") -> None:
        super().__init__(question, advice=f"Add {key}={value} to go ahead.")
        self.question, self.key, self.value = question, key, value

    def as_json(self) -> dict[str, object]:
        return super().as_json() | {"confirm": {"question": self.question, "key": self.key, "value": self.value}}


class NeedsChoice(NeedsAnswer):
    """Play the move again with `key` set to one of `choices`, which gives each answer its label."""

    def __init__(self, question: str, key: str, choices: dict[str, str]) -> None:
        self.choices = choices
        super().__init__(question, key, next(iter(choices)))
        self.advice = f"Add {' or '.join(f'{key}={value}' for value in choices)}."
        self.args = (f"{question} {self.advice}",)

    def option_for(self, choice: str) -> tuple[str, str]:
        """The key and the value to play the move again with."""
        return self.key, choice

    def as_json(self) -> dict[str, object]:
        choices = []
        for choice, label in self.choices.items():
            key, value = self.option_for(choice)
            choices.append({"value": value, "label": label} | ({} if key == self.key else {"key": key}))
        confirm = {"question": self.question, "key": self.key, "value": self.value, "choices": choices}
        return super().as_json() | {"confirm": confirm}


class WouldReplace(NeedsChoice):
    """Something stored would be replaced. `what_goes` names it, in a sentence or more.

    Ask again with `existing=both` to keep both, or with `existing=replace`. `choices` gives other answers and labels,
    the safe one first.
    """

    def __init__(self, what_goes: str, choices: dict[str, str] | None = None) -> None:
        super().__init__(what_goes, "existing", choices or {"both": "Keep both", "replace": "Replace"})
        answers = " or ".join(f"existing={value} ({label.lower()})" for value, label in self.choices.items())
        self.advice = f"Add {answers}."
        self.args = (f"{what_goes} {self.advice}",)


class ChangedMeanwhile(WouldReplace):
    """Someone changed the text unseen. Replacing it takes a new `seen=`, so a still later change asks again."""

    def __init__(self, versions: str, seen: str) -> None:
        super().__init__(versions, {"both": "Keep both", "replace": "Keep only mine"})
        self.key, self.value = "seen", seen
        self.advice = f"Add existing=both to keep both, or seen={seen} to keep only yours."
        self.args = (f"{versions}\n\n{self.advice}",)

    def option_for(self, choice: str) -> tuple[str, str]:
        return ("existing", choice) if choice == "both" else (self.key, self.value)
