"""A page's form turns its automatic links off, and drops a former name."""

from playwright.sync_api import expect

from rfyd.campaign.library.folder import Library


def wharf():
    with Library().find("Tale").view() as view:
        return view.notebook.named("Wharf")


def test_the_form_turns_links_off_and_drops_a_former_name(desk, tale):
    for line in ("/place Quay", "/rename Quay Wharf"):
        tale.play(line)
    desk.page.evaluate(
        "id => import('/static/js/dialogs.js').then(each => each.openDialog(`page?id=${id}`))", wharf().id
    )
    desk.dialog.get_by_label("Automatic links").select_option("no")
    desk.dialog.get_by_label("Drop a former name").select_option("Quay")
    desk.tap("Save the page")
    expect(desk.dialog.get_by_label("Automatic links")).to_be_hidden()
    assert (wharf().links, wharf().former_names) == (False, {})
