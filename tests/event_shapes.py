"""The stored shape of every event, as lines of text. Run this file to pin them to the present format's number."""

from pathlib import Path

from msgspec import inspect

from rfyd.campaign.file import schema
from rfyd.rules import EVENTS

FOLDER = Path(__file__).with_name("fixtures") / "event-shapes"


def pinned(format):
    return (FOLDER / f"format-{format}.txt").read_text(encoding="utf-8").splitlines()


def present():
    return sorted(line for kind in EVENTS for line in _lines(inspect.type_info(kind), kind.__struct_config__.tag))


def _lines(shape, path, within=()):
    """One line for each field, with what it may hold. A field that may be left out ends in `?`."""
    options = shape.types if isinstance(shape, inspect.UnionType) else (shape,)
    yield f"{path}: {' '.join(sorted(word for option in options for word in _words(option)))}"
    for option in options:
        if isinstance(option, inspect.StructType) and option.cls not in within:
            for field in option.fields:
                name = f"{path}.{field.encode_name}{'' if field.required else '?'}"
                yield from _lines(field.type, name, (*within, option.cls))
        elif isinstance(option, inspect.DictType):
            yield from _lines(option.key_type, f"{path}{{key}}", within)
            yield from _lines(option.value_type, f"{path}{{value}}", within)
        elif isinstance(option, inspect.CollectionType):
            yield from _lines(option.item_type, f"{path}[]", within)


def _words(shape):
    if isinstance(shape, inspect.LiteralType):
        return [f"={value}" for value in shape.values]
    return ["list" if isinstance(shape, inspect.CollectionType) else type(shape).__name__.removesuffix("Type").lower()]


if __name__ == "__main__":
    (FOLDER / f"format-{schema.FORMAT}.txt").write_text("\n".join(present()) + "\n", encoding="utf-8")
