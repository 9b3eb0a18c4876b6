"""The play screen, and its stream of revisions."""

from collections import Counter
from typing import Any

from sse_starlette import EventSourceResponse
from starlette.responses import HTMLResponse, Response

from rfyd.campaign.story.previously import previously
from rfyd.campaign.story.undone_by_others import is_anothers_to_redo, losses
from rfyd.campaign.story.view import View
from rfyd.engine import Entry
from rfyd.engine.state import State
from rfyd.names import fold
from rfyd.rules.awaiting import awaiting
from rfyd.rules.notebook.threads import full_clocks
from rfyd.rules.story.sequels import ending_of
from rfyd.tables.shelf import Shelf
from rfyd.web.fragment_hashes import FragmentHashes
from rfyd.web.request import ANYONE, WebRequest, identify, route
from rfyd.web.routes import sync
from rfyd.web.subject_ids import Ids, ids_of
from rfyd.web.views import journal, odds
from rfyd.web.views.at_hand import at_hand
from rfyd.web.views.conflict_board import Board, board, conflict_entries
from rfyd.web.views.fight_board import fight_board, setup_words
from rfyd.web.views.follow_up import follow_up
from rfyd.web.views.links import Linker
from rfyd.web.views.maps import drawn_map
from rfyd.web.views.open_page import open_page
from rfyd.web.views.since import since
from rfyd.wording.entries import summary
from rfyd.wording.recap import recap

TALK_SHOWN = 30
MAX_NAMESAKES = 10
TABLES_SHOWN = 8
HANDY_GENERATORS = ("npc", "motive", "location")


def _notebook(request: WebRequest, view: View, recent: list[Entry]) -> dict[str, object]:
    """The notebook's part of the play screen. “Previously” is only for a page that has just been opened."""
    wanted = request.query("page")
    characters = {each.name: view.notebook.named(each.name, "character") for each in view.state.characters}
    return {
        "links": Linker(request.handle, view.notebook.names()),
        "at_hand": at_hand(view, recent),
        "party_pages": characters,
        "drawn": drawn_map(view) if wanted == "map" else None,
        "opened": open_page(view, wanted.split(",")[:MAX_NAMESAKES], request.number("before")) if wanted else None,
        "previously": None if request.is_refresh else previously(view, *request.player.names),
    }


def _personal(request: WebRequest, view: View, mark: dict[str, Any]) -> dict[str, Any]:
    """All that may differ from one player's screen to another's."""
    player, redo = request.player, view.to_redo()
    if redo and not player.is_host and is_anothers_to_redo(view, redo, player.name):
        redo = None
    return {
        "player": ANYONE if request.is_refresh else player,  # several players may share a refresh
        "since": since(view, player.name, request.number("since")),
        "redo": redo and (redo.number, summary(redo)),
        "losses": losses(view, player.name, request.number("told")),
        "here": sorted({*request.server.streams.here(request.ledger.name), player.name}),
        "notice": request.ledger.memory.notice.for_page if player.is_host else "",
        "sync": mark,
    }


def _page_key(request: WebRequest, view: View, personal: dict[str, object]) -> str:
    asked = [(key, value) for key, value in request.http.query_params.multi_items() if key not in ("since", "told")]
    picker = request.query("die") and request.player.name  # the board says who else has narrated their die
    return repr((request.handle, request.ledger.name, view.log.stamp(), asked, picker, personal))


def play_screen(request: WebRequest) -> Response:
    mark = sync.on_page(request)
    if not request.is_refresh or len(request.server.streams.here(request.ledger.name)) < 2:
        return HTMLResponse(_draw(request, mark)[1])

    def find_key() -> str:
        with request.ledger.view() as view:
            return _page_key(request, view, _personal(request, view, mark))

    return HTMLResponse(request.server.render_cache.get(find_key, lambda: _draw(request, mark)))


def _board(request: WebRequest, state: State, shelf: Shelf, entries: list[Entry], ids: Ids) -> Board:
    """The page knows the conflict by the id of the entry that rolled it, and the board by its number."""
    id, number = ids["entries"][entries[-1].number], str(entries[-1].number)
    stay, die = (request.query(key).replace(id, number) for key in ("stay", "die"))
    return board(state, entries, shelf, request.player.name, stay, die)._replace(key=id)


def _draw(request: WebRequest, mark: dict[str, Any]) -> tuple[str, bytes]:
    """The play screen, and the key under which it may be shared."""
    ledger = request.ledger
    with ledger.view() as view:
        state, revision = view.state, view.revision
        page = journal.page(view.journal, request.number("start"), request.number("size", journal.PAGE))
        recent = list(journal.recent(view.journal))
        in_conflict = conflict_entries(view.journal) if state.conflict else []
        campaign_id = view.log.campaign_id()
        rewoven = FragmentHashes.of(view.log.meta().get("dice"))  # it changes whenever earlier rows do
        notebook = _notebook(request, view, recent)
        undo, talk = view.to_undo(), view.log.talk(TALK_SHOWN)
        personal = _personal(request, view, mark)
        key = _page_key(request, view, personal)
        shown = [*(entry for block in page.blocks for entry in block.entries), *in_conflict[-1:], undo, view.to_redo()]
        lost = [loss.entry for loss in personal["losses"]]
        ids = ids_of(view, [*(entry.number for entry in shown if entry), *lost])
        shelf = ledger.shelf_in(view)
        conflict = state.conflict and _board(request, state, shelf, in_conflict, ids)
        yes = odds.chance_of_yes(state, shelf)
    aim = next((name for name, id in ids["fighters"].items() if id == request.query("foe")), request.query("foe"))
    response = request.page(
        "play.html",
        state=state,
        campaign_id=campaign_id,
        revision=revision,
        rewoven=rewoven,
        ids=ids,
        handle=request.handle,
        hashes=FragmentHashes(request.query("held")),
        awaiting=awaiting(state),
        page=page,
        undo=undo and (undo.number, summary(undo)),
        talk=talk,
        recap=recap(state),
        full_clocks=full_clocks(state),
        **notebook,
        **personal,
        fight=fight_board(state, recent, aim),
        board=conflict,
        follow_up=follow_up(state, recent),
        ending=None if state.scene else next(filter(None, map(ending_of, recent)), None),
        setup_words=setup_words,
        odds=odds,
        yes=yes,
    )
    return key, bytes(response.body)


def table_choices(request: WebRequest) -> Response:
    """Tables to roll in play: those that match, or else the favourites, the last rolled and a few handy ones."""
    words = request.query("words").strip()
    shelf = request.ledger.shelf
    found = shelf.search(words)
    names = Counter(fold(each.name) for each in found)
    if not words:
        last = request.query("last").splitlines()
        chosen = [each for each in found if each.favourite or each.key in last]
        keys = {shelf.edited("Description").key, *(shelf.generator(what)[0].key for what in HANDY_GENERATORS)}
        handy = [each for each in found if each.key in keys and each not in chosen]
        chosen += handy[: max(0, len(keys) - len(chosen))]
        found = [each for each in found if each in chosen]
    shown = found[: TABLES_SHOWN if words else None]
    placed = [(each, bool(words) or names[fold(each.name)] > 1) for each in shown]
    return request.page("play/table-choices.html", found=placed, more=len(found) - len(shown))


def stream(request: WebRequest) -> Response:
    events = request.server.streams.stream(
        request.ledger, request.player.name, lambda: identify(request.http) == request.player
    )
    return EventSourceResponse(events)


ROUTES = [
    route("GET", "/campaigns/{name}", play_screen, "player"),
    route("GET", "/campaigns/{name}/tables", table_choices, "player"),
    route("GET", "/campaigns/{name}/stream", stream, "player"),
]
