"""The campaign as a vault for Obsidian: a zip with a note for each scene and page, where every link resolves."""

import re
from collections.abc import Iterator
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from rfyd.engine.notebook import HEADINGS, AnyKind, Page
from rfyd.engine.pictures import PICTURE, picture_markdown
from rfyd.export.escaping import contained, front_matter, literal
from rfyd.export.manuscript import Manuscript
from rfyd.export.markdown import MarkdownWriter
from rfyd.export.outline import Section, Story, clock
from rfyd.files import DEVICE_NAME
from rfyd.names import fold, one_line, printable
from rfyd.wording.mentions import NOW, Mention

FOLDERS: dict[AnyKind, str] = {"character": "Party", **HEADINGS, "thread": "Threads"}
LONGEST_TITLE = 60  # characters, which is under 255 bytes in any script

# What some file system forbids, and what Obsidian cannot have in a link.
_UNFIT = re.compile(r'[\\/:*?"<>|#^\[\]`$%\x00-\x1f]')
# Code blocks, and ordinary links and images, can hold no link of ours.
_NO_LINKS = re.compile(r"^ {0,3}(```|~~~).*?(?:^ {0,3}\1|\Z)|\[[^\[\]\n]*\]\([^)\n]*\)", re.DOTALL | re.MULTILINE)


def write(manuscript: Manuscript, story_only: bool) -> bytes:
    vault, zipped = _Vault(Story(manuscript, story_only)), BytesIO()
    with ZipFile(zipped, "w", ZIP_DEFLATED) as file:
        for path, blocks in vault.notes():
            file.writestr(f"{path}.md", printable("\n\n".join(filter(None, blocks))) + "\n")
        for hash, name in vault.pictures.items():
            if picture := manuscript.pictures.get(hash):
                file.writestr(f"Pictures/{name}", picture.data, ZIP_STORED)
    return zipped.getvalue()


class _Vault(MarkdownWriter):
    """Obsidian finds a note by its title alone, in any folder and letter case, so no two notes share one."""

    def __init__(self, story: Story) -> None:
        super().__init__(story)
        self.manuscript, self._taken = story.manuscript, set[str]()
        self.pictures: dict[str, str] = {}  # the file name of each that is used, by its hash
        self.pages = {page.id: page for page in self.manuscript.pages}
        self.titles = {id: self._free_title(page.name) for id, page in self.pages.items()}
        self.home = self._free_title(self.manuscript.title)
        sections = [*([story.setup] if story.setup else []), *story.sections]
        self.scenes = {self._free_title(each.heading.title.replace(": ", " - ", 1)): each for each in sections}

    def _free_title(self, name: str) -> str:
        start = one_line(_UNFIT.sub(" ", printable(name)))[:LONGEST_TITLE].strip(". ") or "Untitled"
        title = start = f"_{start}" if DEVICE_NAME.match(start) else start
        number = 1
        while fold(title) in self._taken:
            number += 1
            title = f"{start} ({number})"
        self._taken.add(fold(title))
        return title

    def notes(self) -> Iterator[tuple[str, Iterator[str]]]:
        yield self.home, self._contents()
        titles = ["", *self.scenes, ""]
        for before, title, after in zip(titles, titles[1:], titles[2:], strict=False):
            yield f"Scenes/{title}", self._scene(self.scenes[title], before, after)
        for page in self.pages.values():
            yield f"{FOLDERS[page.kind]}/{self.titles[page.id]}", self._page(page)

    def _contents(self) -> Iterator[str]:
        yield from (self.head(), *self.world())
        if self.scenes:
            yield from ("## Scenes", "\n".join(f"- [[{title}]]" for title in self.scenes))
        yield from self.epilogues()
        for kind, folder in FOLDERS.items():
            if ids := [id for id, page in self.pages.items() if page.kind == kind]:
                yield from (f"## {folder}", "\n".join(f"- {self._link(id)}" for id in ids))

    def _scene(self, section: Section, before: str, after: str) -> Iterator[str]:
        heading, *rest = self.section(section)
        places = self.manuscript.names.pages(section.scene.location, section.opening) if section.scene else ()
        yield from (heading.removeprefix("#"), *(f"At {self._link(place.id)}." for place in places[:1]), *rest)
        yield " · ".join(f"{label}: [[{title}]]" for label, title in (("Before", before), ("Next", after)) if title)

    def _page(self, page: Page) -> Iterator[str]:
        aliases = [page.name] * (page.name != self.titles[page.id]) + page.aliases
        yield front_matter({"kind": page.kind, "aliases": aliases, "status": "gone" * (page.status == "gone")})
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
        here = [id for id, other in self.pages.items() if other.inside == page.id or page.id in other.spots]
        for heading, lines in (("Paths", paths), ("Here", [f"- {self._link(id)}" for id in here])):
            if lines:
                yield from (f"## {heading}", "\n".join(lines))

    def _link(self, id: str, label: str = "", bar: str = "|") -> str:
        title, label = self.titles[id], one_line(re.sub(r"[\[\]|<>]", " ", label or self.pages[id].name))
        return f"[[{title}]]" if label in ("", title) else f"[[{title}{bar}{label}]]"

    def prose(self, markdown: str, entry: int = NOW) -> str:
        """Mentions become links, each page's first only. A link to no page becomes its words."""
        unlinkable = [found.span() for found in _NO_LINKS.finditer(markdown)]
        parts, done, linked = [], 0, set[str]()
        for mention in self.manuscript.names.mentions(markdown, entry):
            is_first = bool(mention.pages) and mention.pages[0].id not in linked
            if (mention.explicit or is_first) and not any(start <= mention.start < end for start, end in unlinkable):
                # After a ! the link would be an embed, and after a [ it would start too soon.
                before = re.sub(r"(?<!\\)[!\[]$", r"\\\g<0>", markdown[done : mention.start])
                parts += [before, self._mention(mention, markdown)]
                linked.update(page.id for page in mention.pages[:1])
                done = mention.end
        return contained(PICTURE.sub(self._picture, "".join([*parts, markdown[done:]])))

    def _mention(self, mention: Mention, markdown: str) -> str:
        in_table = markdown[markdown.rfind("\n", 0, mention.start) + 1 :].lstrip().startswith("|")
        return (
            self._link(mention.pages[0].id, mention.label, r"\|" if in_table else "|")
            if mention.pages
            else mention.label
        )

    def _picture(self, found: re.Match[str]) -> str:
        caption, hash = found.groups()
        if hash not in self.pictures and (picture := self.manuscript.pictures.get(hash)):
            self.pictures[hash] = f"{hash[:16]}.{picture.type.removeprefix('image/')}"
        if hash not in self.pictures:
            return found[0]
        return f"![[{self.pictures[hash]}]]" + (f"\n*{caption}*" if caption else "")
