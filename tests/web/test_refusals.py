"""A dialog refuses in its own words, beside the field at fault."""

from playwright.sync_api import expect

from rfyd.campaign.library.folder import Library


def test_refusals_use_the_forms_labels_and_mark_the_field(desk, tale):
    def refused(button, words, field=None):
        desk.tap(button, desk.dialog)
        expect(desk.dialog.locator("#refusal")).to_have_text(words)
        if field:
            expect(desk.dialog.get_by_label(field, exact=True)).to_have_attribute("aria-invalid", "true")
            expect(desk.dialog.get_by_label(field, exact=True)).to_be_focused()
        assert desk.dialog.locator("[aria-invalid]").count() == bool(field)
        desk.tap("Close", desk.dialog)

    desk.opens("Ada's sheet", "Ada")
    desk.fill("HP", "50")
    refused("Set", "“HP” is at least 0 and at most 9. Give “Full HP” too, to go higher.", "HP")

    desk.opens("Add an ally", "An ally joins")
    desk.fill("Name", "  ")
    refused("Join the party", "Fill in “Name”.", "Name")

    desk.opens("Fight", "A monster appears")
    desk.fill("Name", "Ghoul")
    desk.dialog.get_by_text("Numbers of your own").click()
    desk.fill("Damage", "1d6 twice")
    desk.dialog.get_by_text("Numbers of your own").click()
    desk.tap("Bring it in")
    expect(desk.dialog.get_by_label("Damage", exact=True)).to_be_focused()
    desk.tap("Close", desk.dialog)

    tale.play("/conflict")
    desk.opens("End scene", "The Sequel")
    refused("End the scene", "A scene cannot end while a conflict is open.")
    assert tale.state()["revision"] == 3


def test_a_damaged_campaign_advises_a_shell_command_to_a_program_and_on_no_page(client, tale):
    path = Library().find("Tale").path
    sound = path.read_bytes()
    path.write_bytes(b"x" * 100 + sound[100:])
    reply = client.post("/api/campaigns/Tale/commands", json={"line": "On we go."}).json()
    assert "rfyd restore --salvage" in reply["shell"] and reply["error"] == f"{reply['cause']} {reply['shell']}"
    pages = [client.get(url, headers={"accept": "text/html"}) for url in ("/", "/campaigns/Tale")]
    pages.append(client.post("/library/preview?file=Tale.rfyd", content=sound[: len(sound) // 2]))
    assert all("damaged" in page.text and "rfyd restore" not in page.text for page in pages)
    assert "Save what is sound" in pages[-1].text
