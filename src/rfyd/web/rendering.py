"""The template environment. Everything is escaped, unless it went through the one Markdown renderer."""

import zlib
from datetime import datetime

from rfyd.campaign.story.previously import gist_of
from rfyd.engine import HOST, conflict_rules, sentences
from rfyd.engine.notebook import KINDS, PAGE_KINDS, RECEIVERS
from rfyd.engine.pictures import split_pictures
from rfyd.engine.state import ABILITIES, CATEGORIES
from rfyd.engine.terms import signed, term, tone
from rfyd.names import comma_list, shorten
from rfyd.odds.percentages import percent, rounded_percent
from rfyd.rules import house
from rfyd.rules.conflicts.variants import PRESETS
from rfyd.rules.fights import combat
from rfyd.rules.heroes import creation, levels, traits, usage
from rfyd.rules.overwrite_guard import NOTHING, digests
from rfyd.rules.rolls import ability_tests
from rfyd.templating import templates_of
from rfyd.web.page_files import FONTS
from rfyd.web.source_window import source_window
from rfyd.web.urls import api_url, campaign_url, url
from rfyd.web.views.links import with_reachable_tables
from rfyd.wording import prose
from rfyd.wording.plain_words import plain_words

environment = templates_of("rfyd.web")
environment.filters.update(
    prose=lambda text: with_reachable_tables(prose.render(text)),
    plain_words=plain_words,
    gist_of=gist_of,
    split_pictures=split_pictures,
    sentences=sentences,
    percent=rounded_percent,
    exact_percent=percent,
    term=term,
    tone=tone,
    signed=signed,
    comma_list=comma_list,
    shorten=shorten,
    brief=lambda name: shorten(name, 40),  # a name on a button or in a heading
    api_url=api_url,
    campaign_url=campaign_url,
    author=lambda name: name or HOST,
    day=lambda stamp: f"{datetime.fromisoformat(stamp).astimezone():%d %B %Y}".lstrip("0"),
    lot=lambda text, choices: zlib.crc32(text.encode()) % choices,  # a steady choice, such as a cover's colour
)
environment.globals.update(
    FONTS=FONTS,
    url=url,
    source_window=source_window,
    digests=digests,
    NOTHING=NOTHING,
    ABILITIES=ABILITIES,
    CATEGORIES=CATEGORIES,
    KINDS=KINDS,
    PAGE_KINDS=PAGE_KINDS,
    RECEIVERS=RECEIVERS,
    PRESETS=PRESETS,
    conflict_rules=conflict_rules,
    fights=combat,
    heroes=creation,
    house=house,
    levels=levels,
    tests=ability_tests,
    traits=traits,
    usage=usage,
)


def render(template: str, **context: object) -> str:
    return environment.get_template(template).render(context)
