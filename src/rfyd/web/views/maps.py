"""The campaign's map as it now stands, and the pins on a page's picture."""

from rfyd.campaign.story.notebook.drawn_map import DrawnMap, Marker, Way, draw
from rfyd.campaign.story.view import View
from rfyd.engine.notebook import Page


def drawn_map(view: View) -> DrawnMap:
    return draw(view.notebook.all("place"), view.notebook.history("place"), view.state.place)


def ways_from(view: View, place: Page) -> list[Way]:
    ends = ((view.notebook.get(id), text) for id, text in place.paths.items())
    return [Way(end, text) for end, text in ends if end and end.kind == "place"]


def pins_on(view: View, page: Page) -> list[Marker]:
    return [Marker(each, *each.spots[page.id]) for each in view.notebook.put_on(page.id)] if page.picture else []


def places_to_offer(view: View, most: int) -> list[str]:
    """For a scene's Location: where the party is, what lies next to it, and then the pinned and the newest."""
    here = view.notebook.get(view.state.place)
    near = [here, *(way.to for way in ways_from(view, here))] if here and here.kind == "place" else []
    others = sorted(view.notebook.titles("place"), key=lambda title: title.pinned)[::-1]
    names = [each.name for each in near if each.status == "active"]
    return list(dict.fromkeys(names + [each.name for each in others if each.status == "active"]))[:most]
