"""Rolling before writing, editing afterwards, and never losing a word to a die or a friend."""

import html
import json
import re
from datetime import datetime

import httpx
from playwright.sync_api import expect

from rfyd import Campaign

COMMANDS = "/api/campaigns/Tale/commands"


def test_the_interrupt_comes_before_the_sequel_and_old_words_can_be_mended(desk, tale):
    tale.play("/ask Is it lokced? dice=+,+")
    desk.switch("Real dice")
    desk.opens("End scene", "The Sequel")
    desk.tap("Roll the interrupt first")
    desk.throws("Roll a d12", 6)
    expect(desk.dialog).to_contain_text("Work this in: PC Negative, about Ada")
    desk.fill("What follows", "Ada limps home.")
    desk.tap("Save the Sequel")
    desk.reads("Ada limps home.")
    desk.opens("Set the scene", "Set the scene")
    expect(desk.dialog).to_contain_text("Work this in: PC Negative, about Ada")
    desk.fill("Location", "My own long and careful words")
    desk.tap("Roll an idea for Location")
    desk.tap("Keep both")
    expect(desk.dialog.get_by_label("Location", exact=True)).to_have_value(
        re.compile("^My own long and careful words .")
    )
    desk.tap("Open the scene")

    desk.opens("Change this scene", "Change the scene", desk.page.locator("#entry-2"))
    desk.fill("Location", "The old lighthouse")
    desk.tap("Save the scene")
    desk.reads("The old lighthouse")
    desk.tap("Edit entry 3")
    desk.page.get_by_label("Text of entry 3").fill("Is it locked?")
    desk.tap("Save")
    desk.reads("Oracle: Is it locked?")
    assert tale.state()["scene"]["location"].startswith("My own long")

    desk.opens("DEX", "Ada is tested")
    desk.choose("Hard")
    desk.page.keyboard.type("force the door\n")
    desk.throws("Roll a d20", 9)
    desk.reads("Ada tests DEX: force the door")

    desk.tap("Edit entry 3")
    desk.page.get_by_label("Text of entry 3").fill("Is it barred?")
    tale.play("/edit 3 Is it bolted?")
    desk.page.reload()
    desk.tap("Edit entry 3")
    desk.tap("Keep both")
    expect(desk.page.get_by_label("Text of entry 3")).to_have_value("Is it bolted?\n\nIs it barred?")
    desk.tap("Cancel")

    desk.page.evaluate("document.documentElement.dataset.detail = 'story'")
    desk.write("/test dex Pick the lock dice=20")
    expect(desk.page.locator("#toast")).to_contain_text("Ada tests DEX: Pick the lock")


def test_what_is_typed_into_a_form_reaches_the_random_hero_and_monster(desk, tale):
    desk.opens("Add a hero", "Who is your hero?")
    desk.fill("Name", "Wren")
    desk.tap("A random hero")
    desk.reads("Wren enters the story")
    desk.opens("Fight", "A monster appears")
    desk.fill("Name", "Old Grief")
    desk.choose("Big Bad")
    desk.tap("Random monster")
    desk.reads("Old Grief appears")
    assert tale.state()["monsters"][0]["level"] == "big-bad"

    desk.opens("Rest", "Rest between adventures")
    desk.tap("Rest", desk.dialog)
    expect(desk.page.locator("#question")).to_contain_text("The fight with Old Grief is not over")
    desk.tap("Cancel")
    desk.tap("Close", desk.dialog)

    desk.opens("Add a hero", "Who is your hero?")
    desk.opens("Type one in", "Type in a hero")
    for label, typed in zip(
        ("Name", "STR", "DEX", "CON", "INT", "WIS", "CHA"), ("Bo", 15, 13, 9, 10, 8, 12), strict=True
    ):
        desk.fill(label, str(typed))
    desk.tap("Add the hero")
    desk.reads("From paper: STR 15, DEX 13, CON 9")

    desk.page.evaluate("""async () => (await import("/static/js/dialogs.js")).openDialog("guide?step=item&who=Bo")""")
    desk.fill("Item 2", "Lantern")
    desk.dialog.get_by_label("Item 1 as armour").select_option("medium")
    desk.tap("Next")
    desk.reads("Medium armour is medium armour")
    assert tale.state()["characters"][-1]["items"] == ["Medium armour", "Lantern"]


def test_the_last_page_shows_the_epilogue_and_counts_the_heros_own_scenes(client, tale):
    for line in ("/rule scenes_per_level 1", "/end", "/levelup tag=Wise", "/rename Ada Ada Quill", "/scene", "/end"):
        tale.play(line)
    for line in ("/set Ada status=retired", "/epilogue She sails.", "/hero Bo", "/scene", "/end"):
        tale.play(line)
    page = client.get("/campaigns/Tale/dialogs/retirement?who=Ada Quill").text
    assert "after 2 scenes" in page and "She sails.</textarea>" in page and 'data-move="epilogue"' not in page


def test_what_one_player_takes_back_is_private_and_what_a_friend_takes_is_news(lan, tale):
    def send(client, line, **more):
        return client.post(COMMANDS, json={"line": line, **more})

    with (
        httpx.Client(base_url=lan.url, trust_env=False, timeout=30) as host,
        httpx.Client(base_url=lan.url, trust_env=False, timeout=30) as noor,
    ):
        host.get(lan.start)
        noor.post(re.search(r"/join/\S+", lan.printed)[0], json={"name": "Noor"})
        send(host, "My secret.", id="q1")
        send(host, "/undo")
        assert send(host, "/secret", id="q2").status_code == 422
        seen = [send(noor, line) for line in ("/redo", "/redo sure=yes", "/redo entry=1")]
        assert [each.status_code for each in seen] == [422] * 3
        seen += [noor.get("/campaigns/Tale"), send(noor, "First.", id="q1"), send(noor, "Second.", id="q2")]
        assert not any("secret" in each.text for each in seen)
        assert [entry["story"] for entry in Campaign.open("Tale").journal()[-2:]] == ["First.", "Second."]

        def news():
            return re.findall(r"<h2>Host (\w+) your writing</h2>\s*<p[^>]*>(.*)</p>", noor.get("/campaigns/Tale").text)

        send(host, "/undo sure=yes")
        assert news() == [("undid", "Second.")] and "your writing" not in host.get("/campaigns/Tale").text
        send(noor, "/redo")
        assert news() == []
        revision = send(host, "/delete 5").json()["revision"]
        assert news() == [("deleted", "First.")]
        assert "your writing" not in noor.get(f"/campaigns/Tale?told={revision}").text


def test_the_example_reopens_and_the_bin_erases_only_what_it_showed(client, home):
    assert client.post("/library/example").json() == client.post("/library/example").json()
    client.post("/campaigns/The Drowned Bell/rename", json={"name": "Bell"})
    assert client.post("/library/example").json()["go"] == "/campaigns/Bell"

    client.post("/campaigns/Bell/delete")
    page = html.unescape(client.get("/").text)
    assert re.search(rf"Bell <small>binned on \d+ \w+ {datetime.now().astimezone().year}", page)
    shown = json.loads(re.findall(r"/library/erase\" data-fields='(.*?)'", page)[-1])
    client.post("/library/bin/1")
    Campaign.create("Other")
    client.post("/campaigns/Other/delete")  # into the same slot
    client.post("/library/erase", json=shown)
    assert (home / "bin" / "1" / "Other.rfyd").exists()
    shown = json.loads(re.findall(r"/library/erase\" data-fields='(.*?)'", client.get("/").text)[-1])
    client.post("/library/erase", json=shown)
    assert list((home / "bin").iterdir()) == []


def test_very_long_entries_come_a_few_to_a_page_and_none_is_skipped(client, tale):
    numbers = [tale.play(f"{letter}" * 99_000)["entry"] for letter in "abcde"]

    def shown(view):
        page = client.get("/campaigns/Tale", params=view).text
        older = re.search(r"id=\"older\".*?data-view='(.*?)'", page)
        return [int(each) for each in re.findall(r'<article id="entry-(\d+)"', page)], older and json.loads(older[1])

    entries, older = shown({})
    assert entries == numbers[-2:]
    while older:
        entries, older = shown(older)
    assert entries == [1, 2, *numbers]
    assert shown({"start": numbers[0]})[0] == numbers[:2]
