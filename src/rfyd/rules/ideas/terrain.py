"""What kind of place the party is in: as the player has set it, or else as its words suggest."""

import re

from rfyd.engine.notebook import Notebook, Page, Terrain

_DEEPEST = 12  # places within places
_SIGNS: dict[Terrain, str] = {
    "indoors": "archive attic ballroom bar cabin castle cave cellar chamber chapel club corridor crypt "
    "deck dungeon hall hold hotel house inn keep laboratory library mansion mine office palace prison room ship "
    "shop station tavern temple tomb tower tunnel vault warehouse",
    "wilds": "badland beach bog camp canal canyon cliff coast crater desert dune fen field ford forest glacier "
    "gorge heath hill island jungle lake marsh meadow moor mountain oasis pass peak plain plateau ravine ridge "
    "river road shore slope steppe swamp trail tundra valley waste wild wilderness wood",
    "town": "alley avenue bazaar boulevard city district dock harbor harbour lane market plaza port quarter quay "
    "rooftop row slum square street town village waterfront wharf",
}
_TERRAIN_OF_WORD = {word: terrain for terrain, words in _SIGNS.items() for word in words.split()}
_PREPOSITION = re.compile(r"\b(?:above|at|behind|below|beside|by|in|near|of|on|over|under|where|with)\b|[,.:;]")


def terrain_of(notebook: Notebook, place: Page | None) -> Terrain | None:
    """Its own, or else that of what it is in."""
    for _ in range(_DEEPEST):
        if not place or place.terrain:
            break
        place = notebook.get(place.inside)
    return place.terrain if place else None


def suggested_by(*texts: str) -> Terrain | None:
    """The last telling word of the first phrase that has one: "a forest temple above the river" is indoors."""
    for text in texts:
        for phrase in _PREPOSITION.split(text[:300].lower()):
            for word in reversed(re.findall(r"[a-z]+", phrase)):
                if terrain := _TERRAIN_OF_WORD.get(word) or _TERRAIN_OF_WORD.get(word.removesuffix("s")):
                    return terrain
    return None
