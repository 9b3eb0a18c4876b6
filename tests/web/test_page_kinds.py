"""Every kind of page works in every place, with nothing but its row in the table of kinds."""

import re
from zipfile import ZipFile

import pytest

from rfyd.engine.notebook import EVERY_KIND, KINDS, PAGE_KINDS


def test_each_kind_has_a_row_and_each_row_a_kind():
    assert sorted(KINDS) == sorted(EVERY_KIND)


@pytest.mark.parametrize("kind", PAGE_KINDS)
def test_a_kind_reaches_its_page_the_dialogs_and_the_exports(tale, client, tmp_path, kind):
    def shown(path):
        return client.get(f"/campaigns/Tale{path}").raise_for_status().text

    heading = KINDS[kind].heading
    for line in (f'/page Marigold kind={kind} notes="Old." pin=yes', "/page Bell in=Marigold", "We saw Marigold."):
        tale.play(line)
    assert re.search(rf"{heading}\W.*Marigold", tale.play(f"/pages {kind}")["text"])

    [id] = re.findall(
        r'data-page="(\w+)"[^>]*>\s*<span class="name">.*Marigold', shown(f"/dialogs/pages-found?kind={kind}")
    )
    assert heading in shown("/dialogs/notebook") and f'value="{kind}"' in shown("/dialogs/page")
    for path in ("", f"?page={id}", f"/dialogs/page?id={id}", "/dialogs/found?words=Marigold"):
        assert "Marigold" in shown(path), path

    assert 'id="page-contents"' in shown(f"?page={id}")

    for format in ("markdown", "html", "lonelog", "json"):
        assert "Marigold" in tale.export(format), format
    tale.export("vault", to=tmp_path / "vault.zip")
    with ZipFile(tmp_path / "vault.zip") as vault:
        assert f"{heading}/Marigold.md" in vault.namelist()
