"""Erasing what was taken back clears it from the browser's storage."""

from playwright.sync_api import expect
from pocket_screens import PATIENCE_MS

STORAGE_HOLDS = """async words => {
  const result = request => new Promise(resolve => request.onsuccess = () => resolve(request.result));
  for (const {name} of await indexedDB.databases()) {
    const database = await result(indexedDB.open(name));
    const stored = database.objectStoreNames.contains("blocks");
    const blocks = stored ? await result(database.transaction("blocks").objectStore("blocks").getAll()) : [];
    database.close();
    if ((await new Blob(blocks).text()).includes(words)) return true;
  }
  return false;
}"""


def test_no_stored_block_holds_erased_words(screen):
    screen.open().tap("Quick start")
    screen.plays("The first line.")
    screen.plays("A line to regret.")
    campaign = screen.route
    screen.write("/delete")
    expect(screen.journal).not_to_contain_text("regret", timeout=PATIENCE_MS)
    screen.page.get_by_role("link", name="Library").click()
    assert screen.tab.evaluate(STORAGE_HOLDS, "to regret")
    screen.tap("Manage")
    screen.tap("Erase what was taken back")
    screen.tap("Yes", screen.page.locator("#question"))
    expect(screen.dialog.locator(".rows small")).to_have_text("manual", timeout=PATIENCE_MS)
    assert not screen.tab.evaluate(STORAGE_HOLDS, "to regret")
    screen.tab.reload()
    screen.open(campaign).reads("The first line.")
