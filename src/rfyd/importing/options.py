"""The options of an import, as data: the program's flags and the web app's form are both made from them."""

from collections.abc import Mapping

from msgspec import Struct

from rfyd.names import pick
from rfyd.tables.model import notation


class Option(Struct, frozen=True):
    """With no `values` it takes any text. Left out, the reader chooses, and says so where it had a doubt."""

    name: str
    values: tuple[str, ...]
    description: str


OPTIONS = (
    Option("format", ("markdown", "csv", "text", "list", "html", "json", "yaml"), "What kind of file this is."),
    Option("die", (), "The die of every table, such as 2d6."),
    Option(
        "numbers",
        ("ranges", "weights", "upper", "lower", "none"),
        "Whether a row's number is its roll, its weight, the top or the start of its range, or a part of its text.",
    ),
    Option("columns", ("split", "joined"), "Whether each result column is a table, or all are one result."),
    Option("header", ("yes", "no"), "Whether the first row of an unnumbered list is its heading."),
    Option("wrapped", ("join", "drop"), "What to do with an unnumbered line between two rows."),
    Option("lists", ("all", "numbered", "none"), "Which lists, and tables with no die, to read."),
    Option(
        "links",
        ("imported", "references", "text"),
        "Which links between notes roll: those that lead to a table of this import, all, or none.",
    ),
    Option("inner-dice", ("roll", "text"), "Whether plain dice in a result, as in “2d6 wolves”, are rolled."),
    Option("delimiter", ("comma", "semicolon", "tab", "pipe"), "What separates the cells of a CSV file."),
    Option("encoding", (), "The text encoding, such as cp1250 or shift_jis."),
    Option("point", (), "Say what a part of the file is: table 3-9, columns B2:D9, rolls A or name 2."),
    Option("only", (), "Take only the tables whose name holds these words."),
    Option("name", (), "The table's name, where there is one table."),
    Option("collection", (), "The collection to put the tables in. By default, the file's name."),
    Option("source", (), "Where the tables are from."),
    Option("licence", (), "The licence that they are under."),
)


def checked(options: Mapping[str, str]) -> dict[str, str]:
    """The options in their declared spelling. A blank one counts as left out."""
    declared = {option.name: option for option in OPTIONS}
    chosen = {}
    for typed, value in options.items():
        option = declared[pick("import option", typed, declared, whole=True)]
        if value := value.strip():
            chosen[option.name] = pick(f"value for {option.name}", value, option.values) if option.values else value
    if "die" in chosen:
        chosen["die"] = notation(chosen["die"])
    return chosen
