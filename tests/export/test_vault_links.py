"""Whatever the names, captions and prose, each link and picture in a vault resolves."""

import re
from hashlib import sha256
from io import BytesIO
from pathlib import PurePosixPath
from random import Random
from zipfile import ZipFile

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from PIL import Image

from rfyd import Refusal, attaching, commands
from rfyd.engine.pictures import picture_markdown
from rfyd.export import formats
from rfyd.export.escaping import contained
from rfyd.export.vault_prose import VaultProse
from rfyd.wording.mentions import NOW, Claim, Names, Target
from rfyd.wording.prose import UNLINKED, render

HASH = "ab" * 32
NAMES = ["Far Tower", "Box [old]", "Readme.md", "Map.png", "50%% off", "a`b", "Cash $$ in", r"up\down", "x|y", "1"]
MARKS = ["[", "]", "[[", "]]", "![", "](", "(", ")", "!", "|", "\\", "`", "*", "**", "_", "~~", "%%", "%", "$$", "<b>"]
BLOCKS = ["\n", "\n\n", "\r\n", "\n> ", "\n- ", "\n1. ", "\n# ", "\n\t", "\n```\n", "\n---\n", "\n\n| a |\n|-|\n| "]
OTHERS = [" ", " ", " ", "\xa0", "&amp;", "&#91;", "[[Nobody]]", "[[Far Tower|it]]", "](gone.md)", "](https://a.test)"]
BITS = [*NAMES, *MARKS, *BLOCKS, *OTHERS]


def _wiki_link(state, silent):
    found = re.compile(r"(!?)\[\[(.+?)\]\]").match(state.src, state.pos, state.posMax)
    if found:
        if not silent:
            state.push("embed" if found[1] else "wiki_link", "", 0).content = found[2]
        state.pos = found.end()
    return bool(found)


OBSIDIAN = MarkdownIt("js-default")
OBSIDIAN.inline.ruler.before("link", "wiki_link", _wiki_link)


def embeds_in(note, files):
    """Reads a note by Obsidian's rules, and asserts that each link leads to one of `files`."""
    embeds = []
    for token in (each for block in OBSIDIAN.parse(note) for each in block.children or ()):
        if token.type in ("embed", "wiki_link"):
            target = token.content.partition("|")[0].casefold()
            assert (target if re.search(r"\.(md|png)$", target) else f"{target}.md") in files, note
            assert not re.search(r"%%|\$\$|[\[\]`]", token.content), note
            embeds += [target] * (token.type == "embed")
        elif token.type in ("link_open", "image"):
            assert ":" in (token.attrs.get("href") or token.attrs.get("src", "")), note
    return embeds


def in_vault(text):
    names = Names(Claim(name, False, None, Target(name, name, "place")) for name in NAMES)
    titles = {name: f"Note {at}" for at, name in enumerate(NAMES)}
    return VaultProse(names, titles, {HASH: "p.png"}.get).write(text, NOW)


captions = st.lists(st.sampled_from([*NAMES, *MARKS, " "]), max_size=5).map("".join)
pictures = captions.map(lambda caption: picture_markdown(HASH, caption))


@settings(max_examples=500)
@given(st.lists(st.sampled_from(BITS) | st.sampled_from(BITS[::-1]) | pictures, max_size=14).map("".join))
@example(f"![Far Tower [ground floor]](picture:{HASH})")
@example(f'[![Far\nTower](<picture:{HASH}> "a title")](https://a.test)')
@example(f"![x|y](picture:{HASH}) [[Nobody]]\n---\n\nFar Tower\n|-|-|\n\n[<https://a.test>](https://a.test)")
@example("\\Far Tower ![[Nobody]](https://a.test) [[*Nobody*]] [x](gone.md) [a [b]()")
def test_any_prose_keeps_the_pictures_that_the_journal_shows_and_has_no_broken_link(text):
    shown = render(text.strip(), UNLINKED._replace(picture=lambda hash: "p")).count("<img")
    files = {"p.png", *(f"note {at}.md" for at in range(len(NAMES)))}
    assert embeds_in(in_vault(text), files) == ["p.png"] * shown


@pytest.mark.parametrize(
    ("text", "written"),
    [
        (picture_markdown(HASH, "Far Tower [ground floor]"), "![[p.png]]  \n*Far Tower \\[ground floor\\]*"),
        ("Open Box [old] (Far Tower)!", "Open [[Note 1|Box ［old］]] ([[Note 0|Far Tower]])!"),
        ("It is 50%% off", "It is [[Note 4|50％％ off]]"),
        ("> - [ ] *See*\n>   Readme.md", "> - [ ] *See*  \n>   [[Note 2|Readme.md]]"),
        ("a|b\n-|-\nx\\|y|Far Tower", "a|b\n-|-\n[[Note 8\\|x｜y]]|[[Note 0\\|Far Tower]]"),
        ("1. 1", "1. [[Note 9|1]]"),
        ("``Far Tower ` x``\n\n    Far Tower", "``Far Tower ` x``\n\n    Far Tower"),
        ("[[Nobody|# a ghost]]", "\\# a ghost"),
    ],
)
def test_only_the_words_of_a_mention_change(text, written):
    assert in_vault(text) == written


@given(captions.filter(str.strip), st.sampled_from(["", "[a]", "a ", "> "]))
def test_a_caption_stays_text_in_a_markdown_file(caption, before):
    written = contained(before + picture_markdown(HASH, caption))
    (inline,) = (token for token in MarkdownIt("js-default", {"html": True}).parse(written) if token.children)
    words = f"{before.removeprefix('> ')}(Picture: {' '.join(caption.split())})"
    assert [(each.type, each.content) for each in inline.children] == [("text", words)]


def attach(campaign, folder, chance, **options):
    Image.frombytes("L", (64, 64), chance.randbytes(64 * 64)).save(folder / "a.png")
    attaching.attach(campaign._ledger, folder / "a.png", **options)


@pytest.mark.parametrize("seed", range(4))
def test_every_link_and_picture_of_a_whole_vault_resolves(played, tmp_path, seed):
    chance, campaign = Random(seed), played()

    def some(bits, most):
        return "".join(chance.choices(bits, k=chance.randint(1, most)))

    for name in NAMES:
        campaign.play(commands.Page(name, "place", notes=some(BITS, 12)))
    for name in NAMES:
        odd = some([*NAMES, *MARKS], 4)
        for move in (commands.Page(odd), commands.Scene(location=odd), commands.Story(some(BITS, 30)), "/end"):
            try:
                campaign.play(move)
            except Refusal:
                assert not isinstance(move, commands.Scene)
        attach(campaign, tmp_path, chance, page=chance.choice(["", name]), caption=f"{name} [{odd}]")
    campaign.export("vault", to=tmp_path / "vault.zip")
    with ZipFile(tmp_path / "vault.zip") as file:
        files = {PurePosixPath(path).name.casefold(): file.read(path) for path in file.namelist()}
    notes = [re.sub(r"(?s)\A---.*?\n---", "", data.decode()) for name, data in files.items() if name.endswith(".md")]
    embeds = {embed for note in notes for embed in embeds_in(note, files)}
    assert len(embeds) == len(NAMES) and embeds == {name for name in files if not name.endswith(".md")}
    assert all(sha256(files[name]).hexdigest().startswith(name.removesuffix(".png")) for name in embeds)


def test_no_piece_of_a_vault_holds_two_pictures(played, tmp_path):
    chance, campaign = Random(1), played()
    for _ in range(3):
        attach(campaign, tmp_path, chance)
    pieces = list(formats.pieces(campaign._ledger, "vault", detail="all", scenes="", who="", blank=False))
    assert [piece.count(b"\x89PNG") for piece in pieces if b"\x89PNG" in piece] == [1, 1, 1]
    assert ZipFile(BytesIO(b"".join(pieces))).testzip() is None
