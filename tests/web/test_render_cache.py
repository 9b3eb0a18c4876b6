"""Players who ask for the same refresh share one drawing of it, and never get what is another's."""

from starlette.testclient import TestClient

from rfyd.campaign.library.folder import Library
from rfyd.web.app import create_app
from rfyd.web.routes import play
from rfyd.web.server_state import ServerState


def test_a_refresh_is_drawn_once_for_all_who_would_see_the_same(home, tale, monkeypatch):
    state, drawn, draw = ServerState(Library(home), "http://localhost"), [], play._draw
    monkeypatch.setattr(state.streams, "here", lambda campaign: ["", "Bo", "Cy", "Di"])
    monkeypatch.setattr("rfyd.web.render_cache.LASTS_SECONDS", 600)
    monkeypatch.setattr(play, "_draw", lambda request, mark: drawn.append(request.player.name) or draw(request, mark))
    app = create_app(state)
    host, *guests = (TestClient(app, "http://localhost") for _ in range(4))
    host.get(f"/host/{state.invitations.host_token()}")
    host.post("/campaigns/Tale/invitation")
    link = host.get("/campaigns/Tale/invitation").text.partition('value="http://localhost')[2].partition('"')[0]
    for guest, name in zip(guests, ("Bo", "Cy", "Di"), strict=True):
        guest.post(link, json={"name": name})

    def see(words):
        return [words in guest.get("/campaigns/Tale?held=").text for guest in guests]

    tale.play("Cy's own words.", author="Cy")
    assert "own words." in host.get("/campaigns/Tale?held=").text
    assert (see("own words."), drawn) == ([True] * 3, [""])
    tale.play("/undo sure=yes")
    assert see("undid your writing") == [False, True, False]
