"""The typed commands, one for each play command that writes. Give their fields by keyword, as in a play line."""

# Written by scripts/generate. [[[cog from generated_parts import *; cog.out(typed_commands()) ]]]
from rfyd.campaign.story.log_commands import Redo, Say, Undo
from rfyd.rules.adventures.moves import Adventure, Conclude
from rfyd.rules.conflicts.narration import Finish, Narrate, Retreat, Settle, Turns
from rfyd.rules.conflicts.pools import Conflict, Null
from rfyd.rules.conflicts.variants import Variant
from rfyd.rules.editing.corrections import Forget, Rename, Set
from rfyd.rules.editing.edits import Delete, Edit
from rfyd.rules.editing.overruling import Overrule
from rfyd.rules.fights.combat import Attack, Defend, Monster
from rfyd.rules.fights.fleeing import Flee
from rfyd.rules.heroes.creation import Ally, Hero, Swap
from rfyd.rules.heroes.levels import LevelUp
from rfyd.rules.heroes.pack import Gain, Give, Iconic, Lose
from rfyd.rules.heroes.paper_heroes import PaperHero
from rfyd.rules.heroes.tracks import Track
from rfyd.rules.heroes.traits import Drop, Reword, Trait
from rfyd.rules.heroes.usage import Buy, Discard, Restock, Supply, Use, Windfall
from rfyd.rules.heroes.wounds import Die, Harm, Heal, Rest, Spare
from rfyd.rules.house import Rule
from rfyd.rules.ideas.exploring import NextRoom
from rfyd.rules.ideas.genres import Genre
from rfyd.rules.ideas.random_moves import QuickStart, Random
from rfyd.rules.ideas.reactions import React
from rfyd.rules.ideas.what_now import Stuck, Take
from rfyd.rules.merging.clashes import Adopt
from rfyd.rules.notebook.maps import Go, Path, Put
from rfyd.rules.notebook.one_page import JoinPages
from rfyd.rules.notebook.own_world import Generator
from rfyd.rules.notebook.pages import Faction, Npc, Page, Place
from rfyd.rules.notebook.reminders import Remind, Star
from rfyd.rules.notebook.threads import Close, Thread, Tick
from rfyd.rules.notebook.world import Assume, World
from rfyd.rules.rolls.ability_tests import Test
from rfyd.rules.rolls.free_rolls import Roll, Spark, Table
from rfyd.rules.rolls.oracle import Ask
from rfyd.rules.story.careers import Epilogue
from rfyd.rules.story.scenes import End, Reframe, Scene, Story
from rfyd.rules.story.sequels import Sequel

__all__ = [
    "Adopt",
    "Adventure",
    "Ally",
    "Ask",
    "Assume",
    "Attack",
    "Buy",
    "Close",
    "Conclude",
    "Conflict",
    "Defend",
    "Delete",
    "Die",
    "Discard",
    "Drop",
    "Edit",
    "End",
    "Epilogue",
    "Faction",
    "Finish",
    "Flee",
    "Forget",
    "Gain",
    "Generator",
    "Genre",
    "Give",
    "Go",
    "Harm",
    "Heal",
    "Hero",
    "Iconic",
    "JoinPages",
    "LevelUp",
    "Lose",
    "Monster",
    "Narrate",
    "NextRoom",
    "Npc",
    "Null",
    "Overrule",
    "Page",
    "PaperHero",
    "Path",
    "Place",
    "Put",
    "QuickStart",
    "Random",
    "React",
    "Redo",
    "Reframe",
    "Remind",
    "Rename",
    "Rest",
    "Restock",
    "Retreat",
    "Reword",
    "Roll",
    "Rule",
    "Say",
    "Scene",
    "Sequel",
    "Set",
    "Settle",
    "Spare",
    "Spark",
    "Star",
    "Story",
    "Stuck",
    "Supply",
    "Swap",
    "Table",
    "Take",
    "Test",
    "Thread",
    "Tick",
    "Track",
    "Trait",
    "Turns",
    "Undo",
    "Use",
    "Variant",
    "Windfall",
    "World",
]
# [[[end]]]
