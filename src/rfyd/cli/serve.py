"""`rfyd serve`, which bare `rfyd` runs too."""

import os
import sys
import threading
import webbrowser

import click

from rfyd.campaign.library.folder import Library
from rfyd.cli.output import json_option, say, say_json
from rfyd.errors import NotUnderstood
from rfyd.web import server
from rfyd.web.access import running
from rfyd.web.access.invitations import Invitations
from rfyd.web.access.run_key import RunKey
from rfyd.web.access.running import Running
from rfyd.web.server_state import ServerState

DEFAULT_PORT = 7393


@click.command("serve")
@click.option("--port", type=click.IntRange(0, 65_535), help=f"The default is {DEFAULT_PORT}. 0 picks a free port.")
@click.option("--no-browser", is_flag=True, help="Do not open the browser.")
@click.option("--lan", is_flag=True, help="Let invited friends on your network join.")
@click.option("--campaign", help="With --lan: the campaign to invite to. The default is the last one played.")
@click.option("--listen", "address", metavar="ADDRESS", help="With --lan: listen on this one IPv4 address.")
@click.option("--url", help="With --lan: where friends reach you, behind a VPN or an HTTPS proxy.")
@json_option
def serve_command(
    port: int | None,
    no_browser: bool,
    lan: bool,
    campaign: str | None,
    address: str | None,
    url: str | None,
    as_json: bool,
) -> None:
    """Start the web app, or reopen it if it is running."""
    if not lan and (campaign or address or url):
        raise NotUnderstood("--campaign, --listen and --url go with --lan.")
    if url and not url.startswith(("http://", "https://")):
        raise NotUnderstood("--url starts with http:// or https://.")
    library = Library()
    shared = library.find(campaign) if campaign else next(iter(library.ledgers()), None) if lan else None
    lan_options = [address or server.EVERYWHERE, url or ""] if lan else []
    invitations = Invitations(library.home)
    if lan:
        invitations.check()
    invitation = shared and invitations.invite(shared)

    def greet(at: Running, *, reopened: bool) -> None:
        link, joining = at.link(at.token), invitation and f"{at.lan_url}/join/{invitation.token}"
        if as_json:
            say_json({"ok": True, "url": link, "token": at.token, "invitation": joining, "reopened": reopened})
            return
        say(f"rfyd is at {link}")
        if not reopened and port and at.port != port:
            say(f"Port {port} is busy, so this rfyd uses {at.port}.")
        say("That link opens your whole library: keep it to yourself.")
        if shared and joining:
            import segno  # only an invitation pays for this import

            say(f"\nFriends join “{shared.name}” at {joining}")
            segno.make(joining).terminal(compact=True)
        if lan:
            say("To invite friends to any campaign, open it and choose Invite. Plain HTTP is for a network you trust.")
        say("It was running already." if reopened else "Ctrl-C stops it. Every move is saved as you make it.")

    for other in running.servers(library.home) if port != 0 else ():
        if port in (None, other.port) and lan_options in ([], other.lan_options):
            greet(other, reopened=True)
            if not no_browser:
                _open_browser(other)
            return

    port = DEFAULT_PORT if port is None else port
    everywhere = lan and address in (None, server.EVERYWHERE)
    listener = server.listen(server.EVERYWHERE if everywhere else address or "127.0.0.1", port)
    bound = listener.getsockname()[1]
    own = "127.0.0.1" if everywhere or not address else address
    reachable = next(iter(server.own_addresses()), own) if everywhere else own
    state = ServerState(library, (url or f"http://{reachable}:{bound}").rstrip("/") if lan else "")
    this = Running(own, bound, state.invitations.host_token(), state.run_key.secret, state.lan_url, lan_options)
    with running.announced(library.home, this):
        greet(this, reopened=False)
        if not no_browser:
            threading.Thread(target=_open_browser, args=(this,), daemon=True).start()
        server.run(state, listener)


def _open_browser(at: Running) -> None:
    # With no screen, webbrowser would start a text browser in this very terminal.
    screenless = sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & os.environ.keys()
    if screenless or not webbrowser.open(at.link(RunKey(at.key).ticket())):
        advice = f"Go to {at.link(at.token)} yourself, or play here with `rfyd play`."
        say(f"No browser could be opened. {advice}", err=True)
