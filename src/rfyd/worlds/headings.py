"""The headings that a world's generators read, and the table for any genre that serves where a world lacks one."""

from typing import NamedTuple

from rfyd.names import fold


class Generator(NamedTuple):
    """`headings` are tried in order. Whatever is a `name` is cut to the length of one."""

    headings: tuple[str, ...]
    general: str
    about: str
    is_name: bool = False


def _same(heading: str, about: str, *, is_name: bool = False) -> Generator:
    return Generator((heading,), heading, about, is_name)


GENERATORS = {
    "genre": _same("Genre", "The world's genre"),
    "setting": _same("Setting", "Where and when it is"),
    "tech": _same("Technology", "Its technology and magic"),
    "premise": _same("Premise", "Who the heroes are, and what they do"),
    "assumption": _same("Assumption", "What the heroes take for granted"),
    "name": Generator(("Hero Name", "Name", "NPC Name"), "Name", "Heroes' names", is_name=True),
    "concept": _same("Concept", "A hero in one sentence"),
    "tag": _same("Tag", "What a hero is good at", is_name=True),
    "aspect": _same("Aspect", "What makes a hero who they are", is_name=True),
    "item": _same("Item", "A hero's iconic Items", is_name=True),
    "scar": _same("Scar", "What a spared character keeps"),
    "location": Generator(("Place", "Location"), "Location", "Where a scene is set"),
    "purpose": _same("Purpose", "What a scene is for"),
    "piece": _same("Piece", "What a scene has to play with"),
    "monster": _same("Monster", "Foes, each with its level"),
    "npc": Generator(("NPC Name", "Name", "Hero Name"), "Name", "People's names", is_name=True),
    "role": _same("NPC Role", "What a person does"),
    "manner": _same("NPC Manner", "How a person behaves"),
    "motive": _same("NPC Motive", "What a person wants"),
    "place": _same("Place Name", "Places' names", is_name=True),
    "place-notes": _same("Place Detail", "What sets a place apart"),
    "indoor-place": Generator(("Indoor Place", "Room", "Room Name"), "Indoor Place", "Rooms, as Name: what is there"),
    "indoor-path": Generator(("Indoor Path", "Passage"), "Indoor Path", "Ways between rooms"),
    "wild-place": _same("Wild Place", "Places in the wilds, as Name: what is there"),
    "wild-path": _same("Wild Path", "Ways through the wilds"),
    "town-place": _same("Town Place", "Places in town, as Name: what is there"),
    "town-path": _same("Town Path", "Ways through town"),
    "heart": _same("Site Heart", "What exploring leads to"),
    "faction": _same("Faction Name", "Factions' names", is_name=True),
    "members": _same("Faction", "Who is in a faction"),
    "goal": _same("Faction Goal", "What a faction wants"),
    "method": _same("Faction Method", "How a faction works"),
    "thing": _same("Thing", "Things that a story can turn on", is_name=True),
    "thread": _same("Thread", "Open questions", is_name=True),
    "cameo": _same("Cameo", "Someone or something from the story, as a scene's Piece"),
    "lead": _same("Lead", "A scene's Purpose that serves the adventure's goal"),
    "counter": _same("Countermove", "A scene's Purpose that answers the opponent"),
    "hook": _same("Loose End", "What a finale's interrupt leaves for the next adventure, after its kind and a colon"),
    "approach": _same("Finale Approach", "Another way into a finale that the plot has written"),
    "last-stand": _same("Last Stand", "A way into a written finale that is on the opponent's terms"),
    "finale": _same("Finale", "The finale's Purpose"),
    "aim": _same("Goal", "An adventure's goal"),
    "stakes": _same("Stakes", "What happens if the opponent wins"),
    "discovery": _same("Discovery", "What a step of Progress reveals"),
    "omen": _same("Omen", "The opponent's next move"),
    "development": _same("Development", "Someone acts, within a scene"),
    "complication": _same("Complication", "Trouble, within a scene"),
    "opportunity": _same("Opportunity", "An opening, within a scene"),
    "setback": _same("Setback", "What a failed test leads to"),
    **{
        f"{ability.lower()}-setback": _same(f"{ability} Setback", f"What a failed {ability} test costs")
        for ability in ("STR", "DEX", "CON", "INT", "WIS", "CHA")
    },
    "blow": _same("Fight Setback", "What a missed attack or defence leads to"),
    "blow-cost": _same("Fight Cost", "What a missed attack or defence costs"),
    "yes-and": _same("Yes And", "What else goes well"),
    "yes-but": _same("Yes But", "The catch in a yes"),
    "no-but": _same("No But", "The comfort in a no"),
    "no-and": _same("No And", "What else goes badly"),
    **{
        word: _same(f"Ask {word.title()}", f"Answers to “{word.title()}?”")
        for word in ("who", "what", "where", "when", "why", "how")
    },
    "want": _same("Ask Want", "Answers to “What do they want?”"),
    "deed": _same("Ask Deed", "Answers to “What happens?”"),
    "news": _same("Ask News", "Answers to “What do they know?”"),
    "amount": _same("Ask Amount", "Answers to “How many?”"),
    "creature": _same("Ask Creature", "Answers to “What lives there?”"),
    "look": _same("Ask Look", "Answers to “What does it look like?”"),
    "mood": _same("Ask Mood", "Answers to “How do they feel?”"),
    **{
        word: _same(f"{word.title()} Reaction", f"What someone {word} does")
        for word in ("hostile", "unfriendly", "wary", "open", "helpful")
    },
    "presses": _same("Foe Presses", "A monster's next move"),
    "ground": _same("Foe Changes Ground", "A monster's next move"),
    "calls": _same("Foe Calls", "A monster's next move"),
    "bargains": _same("Foe Bargains", "A monster's next move"),
    "runs": _same("Foe Runs", "A monster's next move"),
    "fight": _same("Fight Turn", "What changes in a fight"),
    "climax": _same("Finale Turn", "What changes in the finale"),
    "npc-action": _same("NPC Action", "What this interrupt means"),
    "remote-event": _same("Remote Event", "What this interrupt means"),
    "new-npc": _same("New NPC", "What this interrupt means"),
    "pc-negative": _same("PC Negative", "What this interrupt means"),
    "pc-positive": _same("PC Positive", "What this interrupt means"),
    "ambiguous": _same("Ambiguous", "What this interrupt means"),
    "npc-negative": _same("NPC Negative", "What this interrupt means"),
    "npc-positive": _same("NPC Positive", "What this interrupt means"),
    "action": _same("Action", "A spark's first word"),
    "theme": _same("Theme", "A spark's second word"),
}
HOUSE_RULES = "House rules"
NAMED_PARTS = ("Page", "Monster", "Adventure", "Plot")  # each is headed like `Page: The Quay`

_KNOWN = {fold(heading): heading for each in GENERATORS.values() for heading in each.headings}
_KNOWN |= {
    "technologie": "Technology",
    "discoverie": "Discovery",
    "opportunitie": "Opportunity",
    "tech": "Technology",
    "house rule": HOUSE_RULES,
    "rule": HOUSE_RULES,
}


def usual(heading: str) -> str:
    """A known heading in its usual spelling, whatever its letter case, and in the plural too. Any other as it is."""
    kind, colon, name = heading.partition(":")
    if colon and name.strip() and kind.strip().title() in NAMED_PARTS:
        return f"{kind.strip().title()}: {name.strip()}"
    return _KNOWN.get(fold(heading)) or _KNOWN.get(fold(heading).removesuffix("s")) or heading


def named_part(heading: str) -> tuple[str, str]:
    """`("Page", "The Quay")`, or two blanks for the heading of a table or of the house rules."""
    kind, colon, name = heading.partition(": ")
    return (kind, name) if colon and kind in NAMED_PARTS else ("", "")


def is_table(heading: str) -> bool:
    return heading != HOUSE_RULES and not named_part(heading)[0]
