"""Firefox and WebKit: `pytest tests/pocket/slow_other_browsers.py`. tests/webdriver.py names what must be on PATH."""

import base64
import zipfile
from io import BytesIO

import pytest
import webdriver
from workbooks import workbook

from rfyd import Campaign

APP = "const app = document.querySelector('iframe').contentDocument, $ = selector => app.querySelector(selector);"
LOADED = "if (!$('html:not([data-loading]) main')) return false;"


def tap(session, words):
    find = "[...app.querySelectorAll('a, button')].find(each => each.textContent.trim().startsWith(args[0]))"
    session.wait_for(f"{APP} {LOADED} {find}.click(); return true", words)


def play(session, line, result):
    session.wait_for(f"{APP} {LOADED} $('#story').value = args[0]; $('#composer').requestSubmit(); return true", line)
    session.wait_for(f"{APP} return $('main').textContent.includes(args[0])", result)


@pytest.mark.parametrize("name", ["firefox", "webkit"])
def test_it_installs_and_then_plays_imports_and_exports_with_the_site_gone(name, host, tmp_path):
    with webdriver.browser(name) as session:
        print(name, session.version)
        session.goto(host.url)
        tap(session, "Quick start")
        play(session, "The first line.", "The first line.")

        host.stop()
        session.goto("about:blank")
        session.goto(host.url)
        play(session, "The second line.", "The second line.")
        play(session, "/odds 2d6", "7 on average")

        tides = base64.b64encode(workbook({"Tides": [["d2", "Tide"], ["1", "Neap"], ["2", "Spring"]]})).decode()
        upload = "Uint8Array.from(atob(args[0]), letter => letter.charCodeAt(0))"
        choose = f"""{APP} const chosen = new DataTransfer(), chooser = $('#dialog[open] input[type=file]');
          chosen.items.add(new File([{upload}], 'Tides.xlsx'));
          chooser.files = chosen.files;
          return chooser.dispatchEvent(new Event('input', {{bubbles: true}}))"""
        route = session.run("const route = location.hash; location.hash = '/tables'; return route")
        tap(session, "Import")
        session.wait_for(choose, tides)
        session.wait_for(f"{APP} return $('#dialog').textContent.includes('Neap')")
        session.run(f"{APP} $('#dialog form').requestSubmit()")
        session.wait_for(f"{APP} return $('main').textContent.includes('Neap')")
        session.run("location.hash = args[0]", route)
        play(session, "/table Tides dice=1", "Neap")

        session.run(f"{APP} $('[data-dialog=menu]').click()")
        session.wait_for(f"{APP} return $('#dialog').open")
        session.run("history.back()")
        session.wait_for(f"{APP} return !$('#dialog').open")

        export_and_save(session, tmp_path)


def export_and_save(session, tmp_path):
    session.run(f"{APP} $('[data-dialog=menu]').click()")
    tap(session, "Save or open a file")
    tap(session, "Export")
    tap(session, "Markdown")
    story = session.downloaded("*.md").decode()
    assert [story.count(line) for line in ("The first line.", "The second line.")] == [1, 1]
    tap(session, "A blank sheet")
    assert b"</html>" in session.downloaded("*.html")

    session.run("location.hash = '/'")
    session.wait_for(f"{APP} return Boolean($('a.cover'))")
    tap(session, "Save to a file")
    (saved := tmp_path / "Saved.json").write_bytes(session.downloaded("*.json"))
    assert "The second line." in Campaign.restore(saved).export()
    cover = f"{APP} return $('.last-save').textContent.includes(args[0])"
    assert session.run(cover, "Never saved to a file")
    tap(session, "I have it")
    session.wait_for(cover, "Saved to a file on")

    tap(session, "Back up the library")
    assert any(name.endswith(".rfyd") for name in zipfile.ZipFile(BytesIO(session.downloaded("*.zip"))).namelist())
    tap(session, "I have it")

    session.run("location.hash = '/odds'")
    tap(session, "Save the page")
    assert b"report-imprint" in session.downloaded("rfyd balance report.html")
