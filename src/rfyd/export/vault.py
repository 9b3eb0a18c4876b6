"""The campaign as a vault for Obsidian: a zip with a note for each scene and page, where every link resolves."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from io import RawIOBase
from itertools import groupby
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from rfyd.engine.notebook import KINDS, Page
from rfyd.engine.pictures import picture_markdown
from rfyd.export.escaping import front_matter, literal
from rfyd.export.manuscript import Manuscript
from rfyd.export.markdown import MarkdownWriter, part_facts
from rfyd.export.outline import Section, Story, clock
from rfyd.export.vault_prose import VaultProse, wiki_link
from rfyd.files import DEVICE_NAME
from rfyd.free_names import unused
from rfyd.names import one_line, printable
from rfyd.wording.detail import Detail
from rfyd.wording.mentions import NOW

LONGEST_TITLE = 60  # characters, which is under 255 bytes in any script

# What some file system forbids, and what Obsidian cannot have in a link.
_UNFIT = re.compile(r'[\\/:*?"<>|#^\[\]`$%\x00-\x1f]')
# Obsidian takes a link to `Readme.md` or `Map.png` for one to a file of that very name.
_DOT_OF_ENDING = re.compile(r"\.(?=[0-9]?[A-Za-z][A-Za-z0-9]*$)")


def write(manuscript: Manuscript, detail: Detail) -> Iterator[bytes]:
    """The zip, a note or a picture at a time."""
    vault, pipe = _Vault(Story(manuscript, detail)), _Pipe()
    with ZipFile(pipe, "w", ZIP_DEFLATED) as file:
        for path, blocks in vault.notes():
            file.writestr(f"{path}.md", printable("\n\n".join(filter(None, blocks))) + "\n")
            yield pipe.taken()
        for hash, name in vault.pictures.items():
            if picture := manuscript.pictures.get(hash):
                # Not ZIP_STORED: some readers cannot find the end of such a file in a zip that was streamed.
                file.writestr(f"Pictures/{name}", picture.data, compresslevel=0)
                yield pipe.taken()
    yield pipe.taken()


class _Pipe(RawIOBase):
    """It cannot seek, so ZipFile never goes back to what it has written."""

    def __init__(self) -> None:
        self._written: list[bytes] = []

    def write(self, data: Any) -> int:
        self._written.append(bytes(data))
        return len(data)

    def taken(self) -> bytes:
        written, self._written = self._written, []
        return b"".join(written)


class _Vault(MarkdownWriter):
    """Obsidian finds a note by its title alone, in any folder and letter case, so no two notes share one."""

    def __init__(self, story: Story) -> None:
        super().__init__(story)
        self.manuscript, self._taken = story.manuscript, Counter[str]()
        self.pictures: dict[str, str] = {}  # the file name of each that is used, by its hash
        self.pages = {page.id: page for page in self.manuscript.pages}
        self.titles = {id: self._free_title(page.name) for id, page in self.pages.items()}
        self.home = self._free_title(self.manuscript.title)
        sections = [*([story.setup] if story.setup else []), *story.sections]
        self.scenes = {self._free_title(each.heading.title.replace(": ", " - ", 1)): each for each in sections}
        self._prose = VaultProse(self.manuscript.names, self.titles, self._picture_file)
        self._held: dict[str | None, list[str]] = defaultdict(list)  # the pages in each place or on its map
        for page in self.pages.values():
            for place in {page.inside, *page.spots}:
                self._held[place].append(page.id)

    def _free_title(self, name: str) -> str:
        start = one_line(_UNFIT.sub(" ", printable(name)))[:LONGEST_TITLE].strip(". ") or "Untitled"
        while _DOT_OF_ENDING.search(start):
            start = one_line(_DOT_OF_ENDING.sub(" ", start))
        return unused(f"_{start}" if DEVICE_NAME.match(start) else start, self._taken)

    def notes(self) -> Iterator[tuple[str, Iterator[str]]]:
        yield self.home, self._contents()
        titles = ["", *self.scenes, ""]
        for before, title, after in zip(titles, titles[1:], titles[2:], strict=False):
            yield f"Scenes/{title}", self._scene(self.scenes[title], before, after)
        for page in self.pages.values():
            yield f"{KINDS[page.kind].heading}/{self.titles[page.id]}", self._page(page)

    def _contents(self) -> Iterator[str]:
        yield from (self.head(), *self.world())
        for part, titles in groupby(self.scenes, lambda title: self.scenes[title].part):
            yield from (f"## {literal(part.title)}", part_facts(part)) if part else ("## Scenes",)
            yield "\n".join(f"- [[{title}]]" for title in titles)
        yield from self.epilogues()
        for kind, row in KINDS.items():
            if ids := [id for id, page in self.pages.items() if page.kind == kind]:
                yield from (f"## {row.heading}", "\n".join(f"- {self._link(id)}" for id in ids))

    def _scene(self, section: Section, before: str, after: str) -> Iterator[str]:
        heading, *rest = self.section(section, 1)
        places = self.manuscript.names.pages(section.scene.location, section.opening) if section.scene else ()
        yield from (heading, *(f"At {self._link(place.id)}." for place in places[:1]), *rest)
        yield " · ".join(f"{label}: [[{title}]]" for label, title in (("Before", before), ("Next", after)) if title)

    def _page(self, page: Page) -> Iterator[str]:
        aliases = ([page.name] if page.name != self.titles[page.id] else []) + page.aliases
        yield front_matter({"kind": page.kind, "aliases": aliases, "status": "gone" if page.status == "gone" else ""})
        yield f"# {literal(page.name)}"
        if page.picture:
            yield self.prose(picture_markdown(page.picture, page.caption))
        if page.inside in self.pages:
            yield f"In {self._link(page.inside)}."
        if page.kind == "character":
            yield from list(self.sheet(self.story.state.named(page.name)))[1:]
        for thread in self.story.state.threads if page.kind == "thread" else ():
            if thread.name == page.name:
                yield f"This thread is {', with '.join(filter(None, (thread.status, clock(thread))))}."
        yield self.prose(page.notes)
        paths = [f"- {self._link(id)} {literal(text)}".strip() for id, text in page.paths.items() if id in self.pages]
        here = [f"- {self._link(id)}" for id in self._held[page.id]]
        for heading, lines in (("Paths", paths), ("Here", here)):
            if lines:
                yield from (f"## {heading}", "\n".join(lines))

    def _link(self, id: str) -> str:
        return wiki_link(self.titles[id], self.pages[id].name)

    def prose(self, markdown: str, entry: int = NOW) -> str:
        return self._prose.write(markdown, entry)

    def _picture_file(self, hash: str) -> str | None:
        if hash not in self.pictures and (picture := self.manuscript.pictures.get(hash)):
            self.pictures[hash] = f"{hash[:16]}.{picture.type.removeprefix('image/')}"
        return self.pictures.get(hash)
