"""`rfyd serve`, which bare `rfyd` runs too."""

import os
import sys
import threading
import webbrowser

import click

from rfyd.campaign.library import Library
from rfyd.cli.output import json_option, say, say_json
from rfyd.errors import NotUnderstood
from rfyd.web import server
from rfyd.web.server_state import ServerState

DEFAULT_PORT = 7393


@click.command("serve")
@click.option("--port", type=click.IntRange(0, 65_535), default=DEFAULT_PORT, help="0 picks a free port.")
@click.option("--no-browser", is_flag=True, help="Do not open the browser.")
@click.option("--lan", is_flag=True, help="Let invited friends on your network join.")
@click.option("--campaign", help="With --lan: the campaign to invite to. The default is the last one played.")
@click.option("--listen", "address", metavar="ADDRESS", help="With --lan: listen on this one IPv4 address.")
@click.option("--url", help="With --lan: where friends reach you, behind a VPN or an HTTPS proxy.")
@json_option
def serve_command(
    port: int, no_browser: bool, lan: bool, campaign: str | None, address: str | None, url: str | None, as_json: bool
) -> None:
    """Start the web app."""
    if not lan and (campaign or address or url):
        raise NotUnderstood("--campaign, --listen and --url go with --lan.")
    if url and not url.startswith(("http://", "https://")):
        raise NotUnderstood("--url starts with http:// or https://.")
    library = Library()
    shared = library.find(campaign) if campaign else next(iter(library.ledgers()), None) if lan else None
    everywhere = lan and address in (None, "0.0.0.0")
    listener = server.listen("0.0.0.0" if everywhere else address or "127.0.0.1", port)
    bound = listener.getsockname()[1]
    own = f"http://{'127.0.0.1' if everywhere or not address else address}:{bound}"
    reachable = next((f"http://{each}:{bound}" for each in server.own_addresses()), own) if everywhere else own
    server_state = ServerState(library, (url or reachable).rstrip("/") if lan else "")
    start = f"{own}/host/{server_state.invitations.host_token()}" if lan else f"{own}/"
    invitation = shared and server_state.invitation_url(server_state.invitations.invite(shared).token)

    if as_json:
        say_json({"ok": True, "url": start, "invitation": invitation})
    else:
        say(f"rfyd is at {start}" + ("\nThat link makes you the host: keep it to yourself." if lan else ""))
        if port and bound != port:
            say(f"Port {port} is busy, perhaps with another rfyd, so this one uses {bound}.")
        if shared and invitation:
            import segno  # only an invitation pays for this import

            say(f"\nFriends join “{shared.name}” at {invitation}")
            segno.make(invitation).terminal(compact=True)
        if lan:
            say("To invite friends to any campaign, open it and choose Invite. Plain HTTP is for a network you trust.")
        say("Ctrl-C stops it. Every move is saved as you make it.")
    if not no_browser:
        threading.Thread(target=_open_browser, args=(start,), daemon=True).start()
    server.run(server_state, listener)


def _open_browser(url: str) -> None:
    # With no screen, webbrowser would start a text browser in this very terminal.
    screenless = sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & os.environ.keys()
    if screenless or not webbrowser.open(url):
        say(f"No browser could be opened. Go to {url} yourself, or play here with `rfyd play`.", err=True)
