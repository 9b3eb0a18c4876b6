"""Ways to write the word SECRET and then withdraw it."""

from rfyd import Campaign

START = ["/hero Ada", "/place Quay", "/place Inlet", "/scene location=Quay"]
WITHDRAWALS = {
    "a forgotten page": ["/npc Mole notes=SECRET", "/forget page=Mole"],
    "a forgotten page's added line": ["/npc Mole", "/npc Mole note=SECRET", "/forget npc=Mole"],
    "a renamed page": ["/npc Mole notes=SECRET", "/rename Mole Rat", "/npc Rat notes=Harmless"],
    "replaced notes": ["/faction Guild notes=SECRET", "/faction Guild notes=Harmless"],
    "cleared notes": ["/page Accord note=SECRET", '/page Accord notes=""'],
    "an alias": ["/npc Mole alias=SECRET", "/npc Mole aliases=Rat"],
    "a caption": ["/npc Mole caption=SECRET", "/npc Mole caption=Harmless"],
    "a hero's page": ["/page Ada notes=SECRET", "/page Ada notes=Harmless"],
    "a dropped thread": ["/thread Debt notes=SECRET clock=4", "/tick Debt", "/forget thread=Debt"],
    "a thread's notes": ["/thread Debt note=SECRET", "/thread Debt rename=Loan", "/thread Loan notes=Harmless"],
    "the world": ["/world premise=SECRET genre=Pulp", "/world premise=Harmless"],
    "a replaced assumption": ["/assume First", "/assume SECRET", "/assume replace=2 Harmless"],
    "a dropped assumption": ["/assume SECRET", "/forget assumption=1"],
    "a Concept": ["/trait Ada concept=SECRET", "/rename Ada Wren", "/trait Wren concept=Harmless"],
    "a path": ["/path Quay Inlet SECRET", "/path Inlet Quay Harmless"],
    "a path of a forgotten place": ["/path Quay Inlet SECRET", "/forget page=Inlet"],
    "a passage": ["SECRET", "/delete"],
    "a heading": ["/reframe purpose=SECRET", "/reframe purpose=Harmless"],
}


def played(*lines):
    tale = Campaign.create("Tale", seed=1)
    for line in (*START, *lines):
        tale.play(line)
    return tale
