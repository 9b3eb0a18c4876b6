"""The play screen's dialogs, the live odds inside them, and their rerolled ideas."""

from collections.abc import Callable
from typing import Any

from starlette.responses import Response

from rfyd.campaign.ledger import View
from rfyd.dice import Dice
from rfyd.engine.state import CATEGORIES, Character, as_hero
from rfyd.errors import NotAllowed, NotUnderstood, Refusal
from rfyd.export import covers
from rfyd.export.formats import FORMATS
from rfyd.names import unknown
from rfyd.odds import forecast
from rfyd.odds.oracle import table_odds
from rfyd.rules.adventures.clocks import finale_conflict
from rfyd.rules.editing.edits import prose_of, words_of
from rfyd.rules.editing.overruling import VERDICTS, verdict_of, verdict_places
from rfyd.rules.heroes.traits import ARMOR_POINTS
from rfyd.rules.ideas.rows import split_armor
from rfyd.rules.rolls.dealer import Dealer
from rfyd.rules.story.careers import career_of
from rfyd.rules.story.scenes import opening
from rfyd.rules.story.sequels import last_ending
from rfyd.web.request import WebRequest, route
from rfyd.web.routes.generators import generator_dialog, preview_file, world_dialog
from rfyd.web.routes.moves import SentForm
from rfyd.web.routes.notebook_dialogs import NOTEBOOK_DIALOGS
from rfyd.web.subject_ids import ids_of
from rfyd.web.views import journal, maps, move_form, odds
from rfyd.web.views.adventure import prepared
from rfyd.web.views.fight_board import last_setup
from rfyd.web.views.links import Linker
from rfyd.wording.detail import DETAILS
from rfyd.wording.entries import plain, shown
from rfyd.worlds.headings import GENERATORS

PLACES_OFFERED = 6
BY_NAME = ("page", "thread")  # dialogs whose `name` is that of a page
ROLLS = ("test", "attack", "defend")
HERO_STEPS = ("swap", "concept", "tag", "aspect", "item")  # the guided steps after the scores are rolled


def _dealer(request: WebRequest, view: View) -> Dealer:
    return Dealer(request.ledger.shelf_in(view), Dice(), view.state, view.notebook)


def _roll(request: WebRequest, view: View) -> dict[str, object]:
    character, action = view.state.find_active(request.query("who")), request.query("action") or "test"
    setup = last_setup(view.state, journal.recent(view.journal), character, action, request.query("monster"))
    if action not in ROLLS:
        raise unknown("roll", action, ROLLS)
    return {"character": character, "action": action, "setup": setup}


def _edit(request: WebRequest, view: View) -> dict[str, object]:
    numbers = request.numbers("entries")
    entries = [view.journal.entry(number) for number in numbers]
    return {"texts": [(entry.number, words_of(entry) or "") for entry in entries], "numbers": numbers}


def _overrule(request: WebRequest, view: View) -> dict[str, object]:
    entry = view.journal.entry(request.number("entry"))
    verdicts = [(verdict_of(entry, at), VERDICTS[type(entry.events[at])][1]) for at in verdict_places(entry)]
    return {"entry": entry, "verdicts": verdicts, "text": plain(shown(entry)), "numbers": [entry.number]}


def _answers(request: WebRequest, view: View) -> dict[str, object]:
    likelihood = {str(each): each for each in odds.LIKELIHOODS}.get(request.query("odds"), "even")
    return {"results": odds.likeliest(forecast.for_oracle(view.state, likelihood, request.ledger.shelf_in(view)))}


def _results(request: WebRequest, view: View) -> dict[str, object]:
    name = request.query("table").strip()
    return {"results": name and odds.likeliest(table_odds(request.ledger.shelf_in(view).find(name)))}


def _character(request: WebRequest, view: View) -> dict[str, object]:
    character = view.state.find(request.query("who"))
    return {"character": character, "page": view.notebook.named(character.name, "character")}


def _hero(request: WebRequest, view: View, lacking: str) -> Character:
    """A button can outlive its hero, whose name may by now be an ally's."""
    return as_hero(view.state.find(request.query("who")), lacking)


def _guide(request: WebRequest, view: View) -> dict[str, object]:
    return {
        "hero": _hero(request, view, "scores or traits")
        if request.query("who") or request.query("step") in HERO_STEPS
        else None
    }


def _scene(request: WebRequest, view: View) -> dict[str, object]:
    if not (view.state.scene or request.number("entry")):
        return {"scene": None, "ending": last_ending(view.journal, view.state)}
    entry, heading = opening(view.journal, view.state, request.number("entry") or None)
    return {"scene": heading, "entry": entry, "numbers": [entry]}


def _conflict(request: WebRequest, view: View) -> dict[str, object]:
    adventure = view.state.adventure
    return {"finale": finale_conflict(adventure) if adventure and adventure.in_finale else None}


def _late_sequel(request: WebRequest, view: View) -> dict[str, object]:
    if not (ending := last_ending(view.journal, view.state)):
        raise NotAllowed("No scene has ended yet.")
    return {"ending": ending, "numbers": [ending.entry]}


def _retirement(request: WebRequest, view: View) -> dict[str, object]:
    character = view.state.find(request.query("who"))
    career = career_of(view.journal, character.name)
    numbers = [entry.number for entry in career.epilogues]
    return {"character": character, "career": career, "prose_of": prose_of, "numbers": numbers}


def _nothing(request: WebRequest, view: View) -> dict[str, object]:
    return {}


# Each dialog's template, with what it needs beyond the state. `numbers` are the entries that it may change.
DIALOGS: dict[str, Callable[[WebRequest, View], dict[str, Any]]] = {
    **NOTEBOOK_DIALOGS,
    "roll": _roll,
    "adventure": lambda request, view: {"prepared": prepared(view.state, request.ledger.shelf_in(view).world)},
    "conflict": _conflict,
    "edit": _edit,
    "overrule": _overrule,
    "answers": _answers,
    "results": _results,
    "foe": lambda request, view: {"monster": view.state.find_fighter(request.query("who"))},
    "export": lambda request, view: {"details": DETAILS, "formats": FORMATS, "covers": covers.offered(view)},
    "guide": _guide,
    "world": world_dialog,
    "generator": generator_dialog,
    "moves": lambda request, view: {"chapters": move_form.moves_by_chapter()},
    "move": lambda request, view: {"form": move_form.form_for(request.query("verb"), view.state)},
    "buy": lambda request, view: {"character": _hero(request, view, "Purchase Power")},
    "levelup": lambda request, view: {"character": _hero(request, view, "levels")},
    "scene": lambda request, view: _scene(request, view) | {"places": maps.places_to_offer(view, PLACES_OFFERED)},
    "late-sequel": _late_sequel,
    "retirement": _retirement,
    "sheet": _character,
    **dict.fromkeys(
        ("ally", "paper-hero", "sequel", "rest", "monster", "flee", "harm-several", "turns"),
        _nothing,
    ),
    **dict.fromkeys(("chances", "house-rules", "dice", "menu", "keys"), _nothing),
}


def dialog(request: WebRequest) -> Response:
    kind = request.http.path_params["kind"]
    if kind not in DIALOGS:
        raise unknown("dialog", kind, DIALOGS)
    with request.ledger.view() as view:
        request.resolve_ids(view)
        state, context = view.state, DIALOGS[kind](request, view)
        context["ids"] = ids_of(view, context.get("numbers", ()), context.get("page") if kind in BY_NAME else None)
        context["links"] = Linker(request.handle, view.notebook.names())
        context |= {"generator": _dealer(request, view), "shelf": request.ledger.shelf_in(view)}
        return request.page("dialogs/with-ids.html", dialog_kind=kind, state=state, odds=odds, **context)


def preview(request: WebRequest) -> Response:
    """The odds of the move that a form would send. It stores nothing."""
    sent, state = request.read(SentForm), request.ledger.state()
    try:
        with request.ledger.view() as view:
            command = sent.command(view)
        template, context = odds.preview(command, state)
    except Refusal as refusal:
        template, context = "refusal", {"refusal": refusal}
    return request.page(f"previews/{template}.html", state=state, odds=odds, **context)


def idea(request: WebRequest) -> dict[str, Any]:
    with request.ledger.view() as view:
        return _idea(request, view)


def _idea(request: WebRequest, view: View) -> dict[str, Any]:
    state, pages = view.state, view.notebook.titles()
    what, generator = request.query("what"), _dealer(request, view)
    if what in ("npc-notes", "faction-notes"):
        return {"text": generator.notes_on("person" if what == "npc-notes" else "faction")}
    if what not in GENERATORS:
        raise NotUnderstood("There is no table of ideas for that.")
    # What the form or a sheet holds already would only be refused.
    taken = request.http.query_params.getlist("not") + [each.name for each in state.characters]
    taken += [page.name for page in pages]
    taken += [trait for each in state.active + state.down for kind in CATEGORIES for trait in each.traits(kind)]
    if what == "item":
        taken += [f"{each} ({armor} armour)" for each in taken for armor in ARMOR_POINTS]
    found = generator.ideas(what, 3 if what == "piece" else 1, taken) or generator.ideas(what, 1)
    text, armor = split_armor(", ".join(found))
    return {"text": text, "armor": armor}


ROUTES = [
    route("GET", "/campaigns/{name}/dialogs/{kind}", dialog, "player"),
    route("POST", "/campaigns/{name}/preview", preview, "player"),
    route("GET", "/campaigns/{name}/idea", idea, "player"),
    route("POST", "/campaigns/{name}/generator-file", preview_file, "player"),
]
