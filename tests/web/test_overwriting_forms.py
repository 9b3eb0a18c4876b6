"""What the forms show is what the overwrite guard compares."""

from playwright.sync_api import expect

from rfyd.campaign.library.folder import Library
from rfyd.play import play


def as_sam(line):
    return play(Library().find("Tale"), line, author="Sam")


def page(name):
    with Library().find("Tale").view() as view:
        return view.notebook.named(name)


def open_dialog(desk, name):
    desk.page.evaluate("name => import('/static/js/dialogs.js').then(each => each.openDialog(name))", name)


def test_two_players_aliases_are_both_kept(desk, tale):
    tale.play('/place Quay alias=Wharf notes="Slick stones"')
    open_dialog(desk, f"page?id={page('Quay').id}")
    desk.dialog.get_by_label("Other names").press("End")
    desk.page.keyboard.type(", Steps")
    as_sam('/place Quay alias=Docks notes="Dry stones"')
    desk.tap("Save the page")
    expect(desk.page.locator("#question")).to_contain_text("It now reads: “Wharf, Docks”")
    desk.tap("Keep both", desk.page.locator("#question"))
    expect(desk.dialog).to_be_hidden()
    assert (page("Quay").aliases, page("Quay").notes) == (["Wharf", "Docks", "Steps"], "Dry stones")


def test_a_paths_description_is_cleared(desk, tale):
    for line in ("/place Quay", "/place Mill", "/path Quay Mill a wet stair"):
        tale.play(line)
    open_dialog(desk, f"path?from={page('Quay').id}&to={page('Mill').id}")
    desk.fill("What the way is like", "")
    desk.tap("Save the path")
    expect(desk.dialog).to_be_hidden()
    assert page("Quay").paths == {page("Mill").id: ""}


def test_a_writer_is_told_of_a_rewrite_and_puts_their_words_back(desk, tale):
    number = tale.play("The door gives.")["entry"]
    as_sam(f"/edit {number} The door holds.")
    expect(desk.page.locator(f"#entry-{number}")).to_have_text("Host, edited by Sam The door holds.")
    news = desk.page.get_by_role("status").filter(has_text="Sam rewrote your writing")
    expect(news).to_contain_text("The door gives.")
    assert desk.flaws() == []
    desk.tap("Put it back")
    desk.reads("The door gives.")
    expect(desk.journal).not_to_contain_text("edited by")
    expect(news).to_have_count(0)


def test_deleting_a_tests_words_leaves_its_roll_and_its_pen(desk, tale):
    number = tale.play("/test dex Climb the wall")["entry"]
    desk.tap(f"Edit entry {number}")
    desk.tap("Delete", desk.journal)
    expect(desk.page.locator("body")).to_contain_text(f"Words of entry {number} deleted. The roll stands.")
    expect(desk.journal).not_to_contain_text("Climb the wall")
    desk.tap(f"Edit entry {number}")
    desk.fill(f"Text of entry {number}", "Leap the gap")
    desk.tap("Save", desk.journal)
    expect(desk.page.locator(f"#entry-{number}")).to_contain_text("Leap the gap")


def test_what_happens_at_a_full_clock_shows_without_the_mechanics(desk, tale):
    tale.play("/thread The tide clock=2 progress=2")
    desk.fill("What happens?", "The causeway drowns.")
    desk.tap("Close the thread")
    desk.reads("The causeway drowns.")
    desk.page.evaluate("document.documentElement.dataset.detail = 'story'")
    expect(desk.journal.get_by_text("Thread closed")).to_be_hidden()
    expect(desk.journal.get_by_text("The causeway drowns.")).to_be_visible()
