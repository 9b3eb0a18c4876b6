"""A friend's phone, behind an HTTPS proxy that `--url` names, on a connection that fails."""

import re

import pytest
from playwright.sync_api import expect
from proxy import https_proxy
from screens import FRIENDLY_NAME, PHONE, Screen
from server import serve_in_thread

SET_HIDDEN = """hidden => {
  Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
  document.dispatchEvent(new Event("visibilitychange"));
}"""


@pytest.fixture
def proxy(tmp_path):
    with https_proxy(tmp_path, FRIENDLY_NAME) as running:
        yield running


@pytest.fixture
def phone(browser, home, tale, proxy):
    with serve_in_thread(home, "--lan", "--listen", "127.0.0.1", "--url", proxy.url) as server:
        proxy.target_port = server.port
        screen = Screen(browser, proxy.url, PHONE, ignore_https_errors=True)
        screen.page.clock.install()
        screen.page.goto(re.search(rf"{re.escape(proxy.url)}/join/\S+", server.printed)[0])
        screen.fill("Your name", "Noor")
        screen.tap("Join the table")
        screen.reads("The lighthouse")
        yield screen
        screen.context.close()
    assert screen.errors == []


def stories(campaign):
    return [entry["story"] for entry in campaign.journal() if entry["story"]]


def test_a_friend_plays_through_the_proxy_and_a_cut_loses_and_doubles_nothing(phone, proxy, tale):
    assert [(cookie["secure"], cookie["httpOnly"]) for cookie in phone.context.cookies()] == [(True, True)]
    phone.write("The door gives.")
    phone.reads("The door gives.")
    tale.play("A gull cries.")
    phone.reads("A gull cries.")

    proxy.cuts_after_a_write = True
    phone.write("I step inside.")
    expect(phone.page.locator("#connection")).to_contain_text("Connection lost")
    expect(phone.page.locator("#pending")).to_contain_text("I step inside.")
    tale.play("The lamp goes out.")
    proxy.is_down = False
    phone.reads("The lamp goes out.")
    expect(phone.page.locator("#pending")).to_be_hidden()
    expect(phone.composer).to_be_empty()
    expect(phone.page.locator("#connection")).to_be_empty()
    assert stories(tale) == ["The door gives.", "A gull cries.", "I step inside.", "The lamp goes out."]
    assert phone.page.url.startswith(proxy.url)


def test_a_phone_that_slept_catches_up_and_keeps_its_half_written_line(phone, proxy, tale):
    phone.composer.fill("Half a thought")
    phone.page.evaluate(SET_HIDDEN, True)
    proxy.cut()
    tale.play("An hour passes.")
    phone.page.clock.fast_forward("01:00:00")
    phone.page.evaluate(SET_HIDDEN, False)  # the screen is back before the network is
    expect(phone.page.locator("#connection")).to_contain_text("Connection lost")
    proxy.is_down = False
    phone.reads("An hour passes.")
    expect(phone.page.locator("#connection")).to_be_empty()

    # This time nothing tells the page, and its stream just stays quiet.
    proxy.silence_streams()
    tale.play("Another hour passes.")
    phone.page.clock.fast_forward("01:00:00")
    phone.reads("Another hour passes.")
    expect(phone.composer).to_have_value("Half a thought")
    phone.tap("Send")
    phone.reads("Half a thought")
    assert stories(tale) == ["An hour passes.", "Another hour passes.", "Half a thought"]
