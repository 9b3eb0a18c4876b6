"""A fight against many, and the conflict that settles it, in a browser."""

from fractions import Fraction

from playwright.sync_api import expect
from screens import PHONE

from rfyd import Campaign


def test_six_rowers_fit_on_a_phone_and_can_be_picked_harmed_together_and_fled(server, new_screen, tale):
    screen = new_screen(server.url, PHONE)
    page, foes = screen.page, screen.page.locator(".foe")
    page.goto("/campaigns/Tale")
    screen.opens("Fight", "A monster appears")
    screen.fill("Name", "Rower")
    screen.fill("How many", "6")
    screen.tap("Bring it in")
    expect(foes).to_have_count(6)
    assert page.locator("#fight").bounding_box()["height"] < PHONE["viewport"]["height"]
    win = Fraction(tale.play("/odds fight")["win"])
    expect(page.locator("#fight-odds")).to_contain_text(f"wins {round(100 * win)}%")

    screen.tap("Rower 4")
    expect(page.get_by_role("group", name="Ada against Rower 4")).to_be_visible()
    assert screen.flaws() == []
    screen.tap("Attack")
    screen.reads("Ada attacks Rower 4")

    tale.play("/undo")
    screen.opens("Harm several", "Harm several")
    screen.dialog.get_by_label("Rower 6").uncheck()
    screen.fill("Points each", "10")
    screen.tap("Harm them")
    expect(page.locator("#beaten")).to_have_text("Beaten: 5 × Rower.")
    screen.opens("Flee", "Flee")
    screen.tap("Flee", screen.dialog)
    screen.reads("The party flees from Rower 6")
    expect(page.locator("#fight")).to_have_count(0)


def test_a_tall_fight_stays_in_view_on_a_phone_while_a_friend_writes(server, new_screen, tale):
    for line in ("/ally Pip", "/monster Rower count=6"):
        tale.play(line)
    screen = new_screen(server.url, PHONE)
    screen.page.goto("/campaigns/Tale")
    for line in ("Rain.", "The oars creak.", "Somebody shouts. " * 20):
        tale.play(line)
        screen.reads(line.strip())
        expect(screen.button("Attack")).to_be_in_viewport(ratio=1)


def test_a_fight_is_settled_as_a_conflict_whose_board_warns_before_a_choice_that_costs_lives(desk, tale):
    for line in ("/set Ada max_hp=13 hp=4", "/ally Pip track=3", "/monster Rower count=2", "/rule conflict_cap 2"):
        tale.play(line)
    desk.opens("Settle this as a conflict", "What will it cost?")
    expect(desk.dialog.get_by_label("Goal")).to_have_value("Defeat 2 × Rower")
    expect(desk.dialog).to_contain_text("Only 2 of the 3 dice are rolled. The other is counted as 1.")
    desk.tap("Roll", desk.dialog.locator(".conflict-roll"))
    desk.reads("takes the place of the fight")

    for line in ("/undo", "/rule conflict_cap 12", "/conflict danger=crazy dice=5,3,2"):
        tale.play(line)
    board = desk.page.locator("#board")
    expect(board).to_contain_text("10 points to pay")
    desk.tap("Pay the price")
    expect(board.locator(".suggested")).to_contain_text("Takes 3")
    expect(board).to_contain_text("For the fewest deaths, in this order: Pip takes 3 and 5; Ada takes 2.")
    desk.tap("Costly 5")
    expect(desk.button("Ada", board)).to_contain_text("forces 2 deaths")


def test_the_page_grows_with_the_sum_of_heroes_and_monsters(client):
    def size(heroes, monsters):
        campaign = Campaign.create(f"{heroes} by {monsters}", seed=1)
        for number in range(heroes):
            campaign.play(f"/ally Hand{number}")
        campaign.play(f"/monster Rower count={monsters} hp=40")
        return client.get(f"/campaigns/{heroes} by {monsters}").text.count("<button")

    assert size(8, 20) - size(8, 2) == size(2, 20) - size(2, 2) > 0
