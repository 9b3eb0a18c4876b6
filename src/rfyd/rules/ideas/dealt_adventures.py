"""Dealing an adventure: a plot from the campaign's world, cast from its story."""

from msgspec.structs import replace

from rfyd.engine import MAX_NAME, Turn
from rfyd.engine.adventure import CLOCK_SIZES, NewPage, with_name
from rfyd.engine.notebook import PAGE_KINDS, Page, PageKind
from rfyd.engine.state import State
from rfyd.names import fold, one_line, shorten
from rfyd.rules.adventures.clocks import open_adventure
from rfyd.rules.adventures.events import PLANNED, AdventureChanged, AdventureOpened
from rfyd.rules.adventures.moves import new_adventure_id
from rfyd.rules.ideas.dealt_scenes import deal_scene
from rfyd.rules.ideas.rerolling import not_begun, put_back
from rfyd.rules.notebook import threads
from rfyd.rules.rolls.dealer import Dealer, checksum, dealer_for, use_up
from rfyd.rules.story.scenes import Reframe
from rfyd.rules.story.sequels import last_ending
from rfyd.tables.sections import Section
from rfyd.tables.slots import SLOT
from rfyd.worlds.plots import Plot, any_genre, plot_in
from rfyd.worlds.world import World

PLOTS = "Plot"  # the deck of those that were played
_RETURNING = ("friend", "person", "faction")  # slots that someone of an earlier adventure may fill
_KINDS: dict[str, PageKind] = {kind: kind for kind in PAGE_KINDS if kind != "lore"}
_KINDS |= {"opponent": "person", "friend": "person", "stranger": "person"}


def unplayed(state: State, world: World, kind: str) -> list[Section]:
    return [each for each in world.parts(kind).values() if checksum(each.heading) not in state.dealt.get(PLOTS, ())]


def next_plot(dealer: Dealer, back: Page | None) -> Section:
    """One that has not been played, if there is one.

    An opponent who is `back` gets one for any genre, since a world's own plots are written round other people.
    """
    worlds = (any_genre(),) if back else (dealer.shelf.world, any_genre())
    fresh = next(filter(None, (unplayed(dealer.state, world, "Plot") for world in worlds)), [])
    choices = fresh or [section for world in worlds for section in world.parts("Plot").values()]
    if back:
        choices = [each for each in choices if _opponents_kind(plot_in(each)) == back.kind] or choices
    return dealer.dice.draw(choices)


def deal_adventure(turn: Turn, name: str = "") -> None:
    """A `name` that the world has prepared opens that one, as a plot's heading does. Any other names what is dealt.

    It takes the place of one that has not begun, and of that one's opening scene.
    """
    replaced = not_begun(turn)
    id, state, world = new_adventure_id(turn, replacing=bool(replaced)), turn.state, turn.shelf.world
    in_opening = bool(replaced and state.scene and state.dealt.get(PLANNED))
    dealer = dealer_for(turn)
    dealer.stage.off |= {page.name for page in replaced.brings} if replaced else set()
    prepared = {fold(each): section for each, section in world.parts("Adventure").items()}.get(fold(name))
    offered = world.sections.get(name) or any_genre().sections.get(name) if name.startswith(f"{PLOTS}: ") else None
    section = prepared or offered or next_plot(dealer, returning(dealer))
    plot, hook = plot_in(section), replaced.hook if replaced else _hook(turn)
    cast = _cast(dealer, plot)
    said = {part: dealer.filled(plot.facts.get(part, ""), cast) for part in ("goal", "stakes", "why", "question")}
    title = shorten(one_line(dealer.filled(plot.name if prepared or offered or not name else name, cast)), MAX_NAME)
    length = next(each for each in CLOCK_SIZES if each == plot.facts["length"])
    opponent = cast.pop("opponent")
    dealt, question = dealer.gather(), shorten(said["question"], MAX_NAME)
    new = tuple(page for page in dealt.pages if not turn.notebook.known_as(page.name))
    opened = AdventureOpened(id, title, said["goal"], opponent, said["stakes"], length, said["why"], plot.heading, cast)
    if replaced:
        new += tuple(page for page in replaced.brings if page in dealt.pages)
        put_back(turn, replaced, but={question, *(page.name for page in dealt.pages)})
    away = tuple(each.slot or f"={each.name}" for each in plot.cast if each.is_away)
    turn.record(replace(opened, away=away, hook=hook, brings=new, thread=question))
    again = (PLOTS,) if not prepared and checksum(section.heading) in state.dealt.get(PLOTS, ()) else ()
    use_up(
        turn,
        replace(dealt, rows=dealt.rows | {PLOTS: [checksum(section.heading)]}, reshuffled=dealt.reshuffled + again),
    )
    if question and fold(question) not in (fold(thread.name) for thread in state.threads):
        threads.Thread(question).decide(turn)
    if in_opening:
        gone, dealer = dealer.stage.off - {page.name for page in dealt.pages}, dealer_for(turn)
        dealer.stage.off |= gone
        scene = deal_scene(dealer)
        Reframe(scene.location, scene.purpose, scene.pieces).decide(turn)
        use_up(turn, scene.dealt)


def _hook(turn: Turn) -> str:
    """The last finale's interrupt, which may have been overruled since."""
    if not (ended := turn.state.ended) or not ended.hook:
        return ""
    ending = last_ending(turn.past, turn.state) if ended.fresh else None
    return ending.interrupt.meaning if ending else ended.hook


def returning(dealer: Dealer) -> Page | None:
    """The last adventure's opponent, unless they were beaten or are gone."""
    ended = dealer.state.ended
    last = dealer.notebook.named(ended.opponent) if ended and ended.conclusion != "won" else None
    return last if last and last.status == "active" else None


def _opponents_kind(plot: Plot) -> PageKind:
    return _kind(next((each.kind for each in plot.cast if each.slot == "opponent"), ""), "person")


def _cast(dealer: Dealer, plot: Plot) -> dict[str, str]:
    """A name for each of the plot's slots. An opponent who won last time is back, and a friend may be an old one."""
    state, cast = dealer.state, {"hero": dealer.filled("[[@hero]]")} if dealer.state.active else {}
    last = dealer.notebook.named(state.ended.opponent) if state.ended else None
    members = {each.slot: each for each in plot.cast}
    if named := plot.facts.get("opponent"):
        cast["opponent"] = shorten(dealer.filled(named), MAX_NAME)
    elif (back := returning(dealer)) and plot.heading in any_genre().sections:
        cast["opponent"] = back.name
    texts = " ".join([plot.name, *plot.facts.values(), *plot.opening[:3], *(each.notes for each in plot.cast)])
    for slot in dict.fromkeys(["opponent", *members, *(each.lower() for each in SLOT.findall(texts))]):
        if slot in _KINDS and slot not in cast:
            kind = _kind(members[slot].kind, _KINDS[slot]) if slot in members else _KINDS[slot]
            old = dealer.known(kind, [*cast.values(), last.name if last else ""]) if slot in _RETURNING else ""
            if slot in members and (page := dealer.notebook.named(old)) and page.notes:
                old = ""  # the plot has its own notes for them, which might clash
            cast[slot] = old or dealer.make_up(kind, "" if slot in members else None)
    _describe(dealer, plot, cast)
    for name in (named or "", *(each.name for each in plot.cast)):
        if name and not SLOT.search(name):
            cast[f"={name}"] = shorten(name, MAX_NAME)
    return cast


def _describe(dealer: Dealer, plot: Plot, cast: dict[str, str]) -> None:
    """The opponent and each of the plot's cast get a page, with the plot's notes."""
    members = {cast.get(each.slot) or shorten(dealer.filled(each.name), MAX_NAME): each for each in plot.cast}
    notes = {name: dealer.filled(each.notes, cast) for name, each in members.items()}
    pages = {page.name: page for page in dealer.made_up}
    for name in dict.fromkeys([cast["opponent"], *members]):
        page = pages.get(name) or NewPage(name, _kind(members[name].kind if name in members else "", "person"))
        is_back = dealer.state.ended and name == dealer.state.ended.opponent
        pages[name] = page if is_back else replace(page, notes=notes.get(name, page.notes))
    dealer.made_up = list(pages.values())


def _kind(typed: str, usual: PageKind) -> PageKind:
    return next((kind for kind in PAGE_KINDS if kind == fold(typed)), usual)


def deal_part(turn: Turn, part: str) -> None:
    """Deal one part of the open adventure anew. A new goal leaves its plot behind."""
    adventure, dealer = open_adventure(turn.state), dealer_for(turn)
    if part == "opponent":
        name, old = dealer.make_up("person"), adventure.opponent
        goal, stakes, why = (
            new if (new := with_name(text, old, name)) != text else None
            for text in (adventure.goal, adventure.stakes, adventure.why)
        )
        change = AdventureChanged(adventure.id, None, goal, name, stakes, why)
    elif part == "goal":
        change = AdventureChanged(adventure.id, goal=dealer.idea("aim", **adventure.slots), plot="")
    else:
        change = AdventureChanged(adventure.id, stakes=dealer.idea("stakes", **adventure.slots))
    turn.record(change)
    dealer.make_pages(turn)
