"""Play through the controls alone, at phone and at desktop width."""

from playwright.sync_api import expect

import rfyd


def with_real_dice(screen):
    screen.page.goto("/campaigns/Tale")
    screen.switch("Real dice")


def hero(campaign, at=0):
    return campaign.state()["characters"][at]


def test_quick_start_is_one_click_to_a_hero_in_an_open_scene(screen):
    screen.page.goto("/")
    screen.tap("Quick start")
    screen.reads("Scene 1")
    expect(screen.page.locator("#first-steps")).to_be_visible()
    screen.write("It begins.")
    screen.reads("It begins.")


def test_guided_creation_shows_the_scores_before_the_swap(screen):
    screen.page.goto("/")
    screen.opens("New campaign", "A new campaign")
    screen.fill("Its title", "Salt: a tale?")
    screen.opens("Begin", "What kind of tale")
    screen.tap("Weird western")
    screen.opens("Next", "Where and when")
    screen.tap("Roll an idea")
    expect(screen.dialog.get_by_role("textbox")).not_to_be_empty()
    screen.opens("Next", "What can be built")
    screen.opens("Skip", "Who are the characters", screen.dialog)
    screen.opens("Next", "take for granted")
    screen.fill("Assumptions, one on each line", "Water is money")
    screen.opens("Next", "Who is your hero")
    screen.fill("Name", "Ada & Co")
    screen.opens("Roll the scores", "The dice have spoken")
    campaign = rfyd.Campaign.open("Salt: a tale?")
    rolled = hero(campaign)["abilities"]
    expect(screen.dialog.locator(".scores b")).to_have_text([str(score) for score in rolled.values()])
    screen.dialog.get_by_label("STR").click()
    screen.dialog.get_by_label("CON").click()
    expect(screen.button("Next")).to_be_focused()
    screen.opens("Next", "what do they want")
    screen.fill("Concept", 'A "reformed" thief')
    screen.opens("Next", "good at")
    screen.fill("Tag 1", "Climber")
    screen.fill("Tag 3", "Quick, quiet")
    screen.opens("Next", "who they are")
    screen.opens("Skip", "always carry", screen.dialog)
    screen.fill("Item 1", "Iron vest")
    screen.dialog.get_by_label("as armour").select_option("medium")
    screen.opens("Next", "Set the scene")
    screen.fill("Location", "The last well")
    screen.page.keyboard.press("Enter")
    screen.reads("The last well")
    expect(screen.page.locator("#first-steps")).to_be_visible()
    expect(screen.journal.get_by_text("gains the Tag “Climber”")).to_be_hidden()  # the set-up is folded away

    world, ada = campaign.state()["world"], hero(campaign)
    assert (world["genre"], world["tech"], world["assumptions"]) == ("Weird western", "", ["Water is money"])
    assert world["setting"]
    assert ada["abilities"] == rolled | {"str": rolled["con"], "con": rolled["str"]}
    assert (ada["hp"], ada["ap"], ada["tags"], ada["aspects"]) == (rolled["str"], 4, ["Climber", "Quick, quiet"], [])
    assert ada["concept"] == 'A "reformed" thief'


def test_a_test_shows_its_chance_on_the_button_and_its_arithmetic_in_the_journal(screen, tale):
    with_real_dice(screen)
    screen.panel("party")
    screen.opens("DEX", "Ada is tested")
    roll = screen.button("Roll", screen.dialog)
    expect(roll).to_have_text("Roll 55%")
    screen.choose("Liar")
    screen.choose("Climber")  # takes Liar's place, as only one Tag counts
    screen.choose("Rope")
    expect(roll).to_have_text("Roll 65%")
    screen.choose("Hard")
    expect(roll).to_have_text("Roll 40%")
    roll.click()
    screen.throws("Roll a d20", 13)
    screen.reads("d20 13, DEX +1, Climber +1, Rope +1 = 16 against DC 15")
    expect(screen.page.locator("#announcer")).to_contain_text("Success")


def test_the_oracle_and_a_supply_take_one_tap_each(screen, tale):
    tale.play("/supply Torches")
    with_real_dice(screen)
    screen.tap("Even")
    screen.throws("Roll 2 Fate dice", "-", "-")
    screen.reads("No, and")
    screen.panel("oracle")
    screen.fill("Question", "Is it locked?")
    screen.tap("Likely")
    screen.throws("Roll 4 Fate dice", "-", "0", "+", "-")
    screen.reads("Is it locked?")
    screen.reads("Yes, but")
    expect(screen.page.get_by_label("Question")).to_be_empty()
    screen.panel("party")
    screen.tap("Use Torches")
    screen.throws("Roll a d6", 2)
    screen.reads("Steps down to d4")


def test_a_fight_remembers_its_set_up_and_asks_about_whoever_is_down(screen, tale):
    tale.play("/ally Pip")
    with_real_dice(screen)
    screen.opens("Fight", "A monster appears")
    screen.fill("Name", "Ghoul")
    screen.choose("Big Bad")
    screen.tap("Bring it in")
    screen.throws("Roll 2d20", 4, 5)
    expect(screen.page.locator(".foe")).to_contain_text("9/9 HP")
    expect(screen.page.locator("#fight-odds")).to_contain_text("wins")
    screen.opens("Set up Ada's attack", "Ada attacks")
    screen.choose("Rope")
    screen.choose("Hands")
    screen.tap("Roll", screen.dialog)
    screen.throws("Roll a d20", 14)
    screen.throws("Roll a d4", 3)
    expect(screen.page.locator(".foe")).to_contain_text("6/9 HP")
    screen.tap("Attack")
    screen.throws("Roll a d20", 3)
    screen.throws("Roll a d12", 9)
    screen.reads("d20 3, STR +1, Rope +1 = 5")
    expect(screen.page.get_by_role("heading", name="Ada is down")).to_be_focused()  # and not Pip's Attack
    screen.fill("The scar", "A limp")
    screen.tap("Spare Ada")
    screen.reads("Ada is spared")
    assert (hero(tale)["hp"], hero(tale)["scars"]) == (1, ["A limp"])


def roll_conflict(screen, *faces):
    screen.opens("Conflict", "What will it cost")
    screen.choose("Very Hard")
    screen.choose("Crazy")
    screen.fill("Resource 1", "Smoke")
    expect(screen.button("Roll", screen.dialog)).to_have_text("Roll 6d6")
    expect(screen.button("Roll", screen.dialog)).to_be_in_viewport()
    expect(screen.dialog.locator(".risk-at-hand b")).to_have_text(screen.dialog.locator(".risk b").inner_text())
    screen.tap("Roll", screen.dialog)
    screen.throws("Roll 6d6", *faces)


def test_a_conflict_with_a_death_needs_the_players_word(screen, tale):
    tale.play("/ally Pip track=3")
    tale.play("/harm Pip 1")
    with_real_dice(screen)
    roll_conflict(screen, 6, 5, 5, 4, 2, 1)
    board = screen.page.locator("#board")
    expect(board).to_contain_text("It is a death or a retreat")
    screen.tap("Move a Null to this 4")
    expect(board.get_by_role("group", name="Costly dice")).to_contain_text("13 points to pay")
    screen.tap("Move a Null to this 5")
    expect(board.get_by_role("group", name="Costly dice")).to_contain_text("12 points to pay")
    screen.tap("Pay the price")
    screen.fill("One sentence, if you like", "The sentry sleeps.")
    screen.tap("Tell it")
    screen.reads("The sentry sleeps.")
    screen.tap("Costly 5")
    expect(screen.button("Pip", board)).to_contain_text("Would die")
    screen.fill("One sentence, if you like", "Pip holds the stair.")
    screen.tap("Pip", board)
    screen.tap("Cancel")
    assert hero(tale, 1)["status"] == "active"
    screen.page.wait_for_timeout(450)  # a second tap any sooner would count as a double tap
    screen.tap("Pip", board)
    screen.tap("Yes")
    screen.tap("Settle the rest")
    screen.page.get_by_label("The ending").fill("The lamp goes out.")
    screen.tap("Finish the conflict")
    expect(screen.journal.locator(".passage")).to_have_text(
        "The sentry sleeps. Pip holds the stair. The lamp goes out."
    )
    assert (hero(tale)["hp"], hero(tale, 1)["status"]) == (2, "dead")


def test_a_retreat_shows_its_price_first_and_darkens_the_sequel(screen, tale):
    tale.play("/ally Pip")
    with_real_dice(screen)
    roll_conflict(screen, 5, 4, 3, 3, 2, 6)
    road = screen.page.locator("form.road")
    road.get_by_label("Pip takes the 4").check()
    expect(road.locator(".escape-outcome:visible")).to_contain_text("2/6 HP")
    screen.fill("How you get away", "Over the wall.")
    screen.tap("Retreat")
    screen.reads("Over the wall.")
    screen.opens("End scene", "The Sequel")
    screen.tap("End the scene")
    screen.throws("Roll a d4", 3)
    screen.reads("PC Negative")
    assert hero(tale, 1)["hp"] == 5


def test_the_last_level_up_leads_to_retirement(screen, tale):
    for line in ("/set level=4 scenes=8", "/end dice=4"):
        tale.play(line)
    with_real_dice(screen)
    screen.opens("Level up", "Ada reaches level 5")
    screen.fill("An Aspect", "Famous")
    screen.tap("Roll for the level")
    screen.throws("Roll 18d6", *[4] * 18)
    expect(screen.dialog).to_contain_text("You win")
    screen.fill("The epilogue", "She keeps bees.")
    screen.tap("Write the last word")
    screen.reads("She keeps bees.")
    assert hero(tale)["status"] == "retired"
    assert hero(tale)["abilities"] == {"str": 15, "dex": 13, "con": 10, "int": 11, "wis": 9, "cha": 12}


def test_a_pasted_table_is_previewed_imported_and_rolled_in_play(screen, tale):
    screen.page.goto("/tables")
    screen.opens("Import", "Import tables")
    screen.dialog.get_by_label("Or paste").fill("d6 Weather\n1–2 Fog\n3–4 <b>Hail</b> & sleet\n6 Sun\n")
    screen.dialog.get_by_label("Keep Weather").check()
    screen.tap("Import (1)", screen.dialog)
    expect(screen.page.locator("#table h2")).to_have_text("Weather")
    screen.tap("Favourite")
    expect(screen.button("Unmark")).to_be_visible()
    with_real_dice(screen)
    screen.panel("tables")
    screen.tap("Weather")
    screen.throws("Roll a d6", 2)
    screen.reads("Fog")


def test_the_odds_of_each_answer_interrupt_and_table_are_shown_in_play(desk, tale):
    desk.opens("Odds", "Odds")
    expect(desk.dialog.get_by_role("row", name="Twist")).to_contain_text("11.1%")
    expect(desk.dialog.get_by_role("row", name="Remote Event")).to_contain_text("%")
    tale.play('/rule oracle_likely "NPC Motive"')
    desk.choose("Likely")
    expect(desk.dialog.locator("#answers tr")).to_have_count(50)
    desk.fill("Its name", "Epic Failure")
    expect(desk.dialog.locator("#results td:last-child")).to_have_text(["5%"] * 20)


def test_a_stat_block_is_corrected_kept_and_fought(desk, tale):
    desk.page.goto("/bestiary")
    desk.opens("Paste a stat block", "From a source book")
    desk.dialog.get_by_label("Or paste").fill("Bog Hound\n5 HP, 12 STR, 14 DEX, 8 WIL, bite (d8)")
    desk.dialog.get_by_label("Damage").fill("1d6+1")
    desk.tap("Keep this one")
    expect(desk.page.locator("#beasts")).to_contain_text("1d6+1")
    desk.page.goto("/campaigns/Tale")
    desk.opens("Fight", "A monster appears")
    desk.fill("Name", "bog hound")
    desk.tap("Bring it in")
    desk.reads("damage 1d6 + 1")


def test_a_sheet_stays_open_and_sends_only_what_was_changed(desk, tale):
    desk.opens("Ada's sheet", "Ada")
    tale.play("/harm 2")
    desk.fill("Supply", "Half-typed")
    desk.fill("Tag 1", "Cat burglar")
    desk.tap("Reword Climber")
    expect(desk.button("Reword Cat burglar")).to_be_attached()
    tale.play("/harm 1")
    desk.fill("WIS", "11")
    desk.tap("Set", desk.dialog)
    desk.reads("WIS, from 8 to 11")
    expect(desk.dialog.get_by_label("Supply", exact=True)).to_have_value("Half-typed")
    assert (hero(tale)["hp"], hero(tale)["tags"]) == (6, ["Cat burglar", "Liar"])

    desk.dialog.get_by_label("Supply", exact=True).press("Enter")
    expect(desk.button("Restock Half-typed")).to_be_visible()
    expect(desk.dialog.get_by_label("Supply", exact=True)).to_be_focused()
    desk.tap("Remove Cat burglar")
    expect(desk.dialog.get_by_label("Tag 1")).to_have_value("Liar")
    expect(desk.dialog.locator("form[id^=tag] :focus, #new-tag :focus")).to_have_count(1)


def test_a_refusal_appears_beside_its_control_and_keeps_the_input(desk):
    desk.opens("Add an ally", "An ally joins")
    desk.fill("Name", "ada")
    desk.tap("Join the party")
    expect(desk.dialog.locator("form").get_by_role("alert")).to_contain_text("is taken")
    expect(desk.dialog.get_by_label("Name", exact=True)).to_have_value("ada")


def test_the_library_renames_copies_bins_exports_and_restores(desk, tale, tmp_path):
    desk.opens("Menu", "Tale")
    desk.opens("Save or open a file", "Save or open")
    with desk.page.expect_download() as saved:
        desk.tap("Save to a file")
    desk.opens("Export", "Take it with you")
    desk.fill("Scenes", "9")
    desk.tap("Markdown")
    expect(desk.dialog.get_by_role("alert")).to_contain_text("9")
    assert saved.value.suggested_filename == "Tale.json"
    saved.value.save_as(tmp_path / "Tale.json")

    desk.page.goto("/")
    titles = desk.page.locator(".cover h3")
    desk.opens("Manage Tale", "Tale")
    desk.fill("Title", "Saga")
    desk.tap("Rename")
    desk.opens("Manage Saga", "Saga")
    desk.tap("Duplicate")
    desk.opens("Manage Saga 2", "Saga 2")
    desk.tap("Move to the bin")
    expect(titles).to_have_text(["Saga"])
    desk.page.get_by_text("The bin (1)").click()
    desk.tap("Take back Saga 2")
    expect(titles).to_have_count(2)
    desk.opens("Open a file", "Open a file")
    desk.dialog.locator("[type=file]").set_input_files(tmp_path / "Tale.json")
    desk.tap("Add it as a separate campaign", desk.dialog)
    expect(titles).to_have_count(3)
    assert rfyd.Campaign.open("Tale").journal() == rfyd.Campaign.open("Saga").journal()
    desk.page.get_by_role("button", name="Manage Saga", exact=True).click()
    desk.tap("Restore a copy")
    expect(titles).to_have_count(4)


def test_the_odds_report_follows_its_controls(desk):
    desk.page.goto("/odds")
    before = desk.page.locator("#report").inner_text()
    desk.page.get_by_label("ties").first.select_option("succeed")
    expect(desk.page.locator("#report")).not_to_have_text(before, use_inner_text=True)
    expect(desk.page.locator("#report")).to_contain_text("succeed")


def test_a_thread_is_closed_and_opened_again(desk, tale):
    tale.play("/thread Who lit the lamp?")
    desk.tap("Who lit the lamp")
    for button, status in (("Close it", "closed"), ("Reopen it", "open")):
        desk.opens("Edit this page", "Who lit the lamp")
        desk.tap(button, desk.dialog)
        expect(desk.page.locator("#page .kicker")).to_have_text(f"thread · {status}")
        assert tale.state()["threads"][0]["status"] == status
