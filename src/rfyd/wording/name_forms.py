"""The other ways in which prose writes a name: by a part of it, and in the plural."""

import re

from rfyd.names import searchable

_ARTICLES = "a an the der die das ein eine el la los las le les il"
# What follows one of these says what the person is like, or where from: “Ada the Bold”, “Tam of Greywater”.
_EPITHETS = "a an the of from in at with who"
_TITLES = """
    mr mrs ms mx miss mister madam madame mistress master sir dame lord lady dr doctor doc prof professor saint st
    jr sr junior senior ii iii iv herr frau monsieur mademoiselle senor senora don dona signor signora san sama sensei
    king queen prince princess emperor empress duke duchess earl count countess baron baroness marquis viscount
    sultan shah khan jarl thane tsar pharaoh regent chief chieftain elder boss mayor governor senator consul
    chancellor minister president director secretary councillor councilor alderman ambassador envoy herald prefect
    mother father brother sister aunt auntie uncle cousin granny grandma grandpa grandmother grandfather widow ma pa
    abbot abbess prior prioress bishop cardinal deacon canon friar pastor parson vicar reverend rabbi imam priest
    priestess monk nun acolyte oracle prophet seer witch wizard mage magus sorcerer sorceress druid shaman inquisitor
    admiral commodore captain capt commander general marshal colonel major lieutenant lt sergeant sgt corporal
    private ensign cadet bosun mate skipper pilot navigator gunner knight squire ranger scout guard centurion
    sheriff deputy constable officer inspector detective agent judge justice magistrate bailiff reeve warden provost
    steward chamberlain overseer foreman supervisor manager administrator commissioner curator dean rector clerk
    surveyor engineer mechanic technician operator medic nurse surgeon healer apothecary alchemist archivist
    librarian scribe scholar auditor assessor collector factor broker banker merchant trader dealer courier notary
    keeper farmer hunter cook chef butler maid matron bard ferryman boatman watchman lamplighter blacksmith
    old young little big tall mad blind black white grey gray red green blue good poor great grand high long
    first second third last one two three dead lucky honest iron silent sweet wild vice acting
"""
_ARTICLE_WORDS, _EPITHET_WORDS, _TITLE_WORDS = (frozenset(each.split()) for each in (_ARTICLES, _EPITHETS, _TITLES))
_TRADE = re.compile(r".{3}(?:master|mistress|keeper|warden|monger|maker|catcher|ologist)$|^arch(?:bishop|duke|mage)$")
_GAP = re.compile(r"[\s・,]+")
_MARKS = "\"'“”‘’().!?"


def words_of(name: str) -> list[str]:
    """As spaces part them, so “O'Brien” is one word."""
    return [word for each in _GAP.split(name) if (word := each.strip(_MARKS))]


def parts_of(name: str) -> list[str]:
    """The words of a person's longer name that could stand for it: “Isolde” and “Vane” of “Admiral Isolde Vane”."""
    words, parts = words_of(name), []
    for word in words if len(words) > 1 else ():
        key = searchable(word)
        if key in _EPITHET_WORDS:
            break
        is_title = key.rpartition("-")[2] in _TITLE_WORDS or key in _ARTICLE_WORDS or _TRADE.search(key)
        if len(key) > 1 and word[0].isalpha() and not word[0].islower() and not is_title and not key.endswith("'s"):
            parts.append(word)
    return parts


def plurals_of(key: str) -> tuple[str, ...]:
    """The regular ones. They cover a possessive that has no apostrophe too, as in “Gretas”."""
    if len(key) < 3 or not "a" <= key[-1] <= "z":
        return ()
    if key.endswith(("s", "x", "z", "ch", "sh")):
        return (f"{key}es",) if key[-1] in "sxz" else (f"{key}es", f"{key}s")
    if key[-1] == "y" and key[-2] not in "aeiou":
        return f"{key}s", f"{key[:-1]}ies"
    if key.endswith(("lf", "arf", "ief", "ife")):
        return f"{key}s", f"{key.removesuffix('e')[:-1]}ves"
    return (f"{key}s", f"{key}es") if key[-1] == "o" else (f"{key}s",)


def singulars_of(key: str) -> list[str]:
    """The names of which this is a regular plural."""
    stems = (key[:-1], key[:-2], f"{key[:-3]}y", f"{key[:-3]}f", f"{key[:-3]}fe") if key.endswith("s") else ()
    return [stem for stem in stems if key in plurals_of(stem)]
