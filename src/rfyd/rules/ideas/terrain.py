"""What kind of place the party is in: as the player has set it, or else as its words suggest."""

import re

from rfyd.engine.notebook import Notebook, Page, Terrain

_DEEPEST = 12  # places within places
_SIGNS: dict[Terrain, str] = {
    "indoors": "academy airliner archive attic ballroom bank bar barge barn basement bath bunker cabin casino castle "
    "cathedral cellar centre chamber chapel church cistern club corridor court crypt deck den depot derelict diner "
    "dungeon exchange fort foundry galleon galley granary greenhouse gym hall hold hospital hotel hothouse house hulk "
    "idol inn jailhouse keep laboratory library lighthouse liner locker longhouse mansion mine morgue museum nightclub "
    "observatory office palace pawnshop penthouse prison relay room saloon schoolhouse shed ship shop silo station "
    "store streetcar studio tavern temple tomb tower train tunnel vault warehouse works",
    "wilds": "airstrip badland battlefield beach bog bridge camp canal canyon cave cavern cemetery cliff coast course "
    "crater crossing crossroads desert dune farm fen field flat flyover ford forest garden glacier gorge "
    "ground heath hill island jungle lake landfill landing marsh mast meadow moor mountain oasis paddock pass peak pit "
    "plain plateau quarry ravine ridge river road roost sea shore slope spring steppe swamp trail tube tundra valley "
    "waste waterhole wild wilderness wood wreck",
    "town": "alley arena avenue bazaar boulevard caravanserai cinema city district dock funfair gallows gantry gate "
    "harbor harbour lane market menagerie park pier plaza port quarter quay rooftop row scrapyard slum square stable "
    "stadium stockade street suburb tent town track village waterfront wharf",
}
_TERRAIN_OF_WORD = {word: terrain for terrain, words in _SIGNS.items() for word in words.split()}
_PREPOSITION = re.compile(
    r"\b(?:above|across|as|at|behind|below|beside|by|in|into|near|of|on|over|that|under|where|whose|with)\b|[,.:;]"
)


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
