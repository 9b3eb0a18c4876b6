"""A cover says that a campaign is saved only when the file is known to have arrived, and only for what it holds."""

import json
import zipfile

from playwright.sync_api import expect
from pocket_screens import PATIENCE_MS

# The test decides how each share ends, and whether the last tap still counts.
INSTALLED_ON_IOS = """navigator.standalone = true;
navigator.canShare = () => true;
Object.defineProperty(navigator, "userActivation", {value: {isActive: true}});
navigator.share = ({files}) => new Promise((resolve, reject) => {
  const end = error => (window.sheet = null, error ? reject(new DOMException("", error)) : resolve());
  window.sheet = {file: files[0], end};
});"""


def test_a_save_is_recorded_only_once_it_is_known(screen):
    screen.open().tap("Quick start")
    screen.plays("The first line.")
    campaign = screen.route
    screen.page.get_by_role("link", name="Library").click()
    download_and_say_whether_it_arrived(screen, campaign)
    screen.tab.add_init_script(INSTALLED_ON_IOS)
    with screen.frame.expect_navigation():
        screen.frame.evaluate("location.reload()")
    use_the_share_sheet(screen)


def stored_cover(screen):
    """Python answers in order, so this follows whatever the page has sent."""
    return screen.get("/").partition('class="last-save"')[2].partition("</form>")[0]


def download_and_say_whether_it_arrived(screen, campaign):
    question, cover = screen.page.locator("#question"), screen.page.locator(".last-save")
    assert "The first line." in screen.saves("Save to a file").read_text(encoding="utf-8")
    screen.tap("Cancel", question)
    assert "Never saved to a file" in stored_cover(screen)

    assert any(name.endswith(".rfyd") for name in zipfile.ZipFile(screen.saves("Back up the library")).namelist())
    expect(question).to_contain_text("Do you have the file?")
    play = "([url, body]) => fetch(url, {method: 'POST', body}).then(reply => reply.ok)"
    assert screen.tab.evaluate(play, [f"~app/api{campaign}/commands", json.dumps({"line": "Not in the file."})])
    screen.tap("I have it", question)
    expect(cover).to_contain_text("and played since", timeout=PATIENCE_MS)


def use_the_share_sheet(screen):
    def save():
        screen.tab.wait_for_timeout(500)  # or the page takes it for the second half of a double tap
        screen.tap("Save to a file")

    def end_the_share(error):
        screen.frame.wait_for_function("() => window.sheet")
        shared = screen.frame.evaluate("async () => [sheet.file.name, await sheet.file.text()]")
        screen.frame.evaluate("error => sheet.end(error)", error)
        return shared

    save()
    end_the_share("AbortError")
    assert "and played since" in stored_cover(screen)

    save()
    with screen.tab.expect_download():
        end_the_share("NotAllowedError")
    screen.tap("Cancel", screen.page.locator("#question"))
    assert "and played since" in stored_cover(screen)

    screen.frame.evaluate("navigator.userActivation.isActive = false")
    save()
    screen.tap("Choose where it goes")
    name, text = end_the_share(None)
    assert name.endswith(".json") and "Not in the file." in text
    expect(screen.page.locator(".last-save")).not_to_contain_text("and played since", timeout=PATIENCE_MS)
    assert "Saved to a file on" in stored_cover(screen)
