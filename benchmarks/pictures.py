"""Peak memory with many large pictures: `python benchmarks/pictures.py [PICTURES]`. It needs Linux.

Each figure is the peak resident size of one run of the whole program, on a campaign whose pictures take 10 MB each.
"""

import http.client
import json
import os
import signal
import struct
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path
from urllib.parse import urlsplit

RFYD = str(Path(sys.executable).with_name("rfyd"))
AT_MOST = 150  # MB


def noise_png():
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    side = 1_865
    rows = b"".join(b"\0" + os.urandom(3 * side) for _ in range(side))
    head = chunk(b"IHDR", struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + head + chunk(b"IDAT", zlib.compress(rows, 0)) + chunk(b"IEND", b"")


def make(count):
    """Album has the pictures. Three early copies of it lack them, and one of those has play of its own."""
    from rfyd import Campaign
    from rfyd.campaign.library.folder import Library

    album = Campaign.create("Album")
    album.play("Before the pictures.")
    for name in ("Behind", "Parted", "Served"):
        Library().duplicate("Album", name)
    Campaign.open("Parted").play("Meanwhile.")
    for _ in range(count):
        Path("picture.png").write_bytes(noise_png())
        album.attach("picture.png")


def report(label, child):
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{label} failed")
    megabytes = usage.ru_maxrss * 1024 / 1e6
    print(f"| {label} | {megabytes:.0f} MB | {'yes' if megabytes < AT_MOST else '**no**'} |", flush=True)


def measure(label, *arguments, home="home"):
    environment = os.environ | {"RFYD_HOME": home}
    report(label, subprocess.Popen([RFYD, *arguments], stdout=subprocess.DEVNULL, env=environment))


def measure_upload(label, route, file):
    server = subprocess.Popen([RFYD, "serve", "--port", "0", "--no-browser", "--json"], stdout=subprocess.PIPE)
    try:
        started = json.loads(server.stdout.readline())
        headers = {"Authorization": f"Bearer {started['token']}", "Content-Length": str(file.stat().st_size)}
        connection = http.client.HTTPConnection(urlsplit(started["url"]).netloc, blocksize=2**20)
        with file.open("rb") as body:
            connection.request("POST", route, body, headers | {"Content-Type": "application/octet-stream"})
        if (reply := connection.getresponse()).status != 200:
            sys.exit(f"{label} failed: {reply.read()}")
    finally:
        server.send_signal(signal.SIGINT)
    report(label, server)


def main(count):
    # In a child, since a process hands its own peak on to those that it starts.
    subprocess.run([sys.executable, SCRIPT, "make", count], check=True)
    print(f"| With {count} pictures | Peak memory | Under {AT_MOST} MB |\n|---|--:|---|")
    measure("The book", "export", "Album", "-o", "album.html")
    measure("The book, on standard output", "export", "Album", "-f", "html")
    measure("The vault", "export", "Album", "-o", "vault.zip")
    measure("The JSON export", "export", "Album", "-o", "album.json")
    measure("The JSON export, on standard output", "export", "Album", "-f", "json")
    measure("A backup", "backup", "Album", "-o", "album.backup")
    measure("The library's backup", "backup", "--library", "-o", "library.zip")
    measure("A restore from JSON", "restore", "album.json", home="one")
    measure("A restore from a backup", "restore", "album.backup", home="two")
    measure("A restore of the library", "restore", "library.zip", home="three")
    measure("A merge of JSON, which joins", "merge", "Parted", "album.json")
    measure("A merge of a backup, which moves forward", "merge", "Behind", "album.backup")
    measure_upload("The server, bringing in JSON", "/campaigns/Served/merge", Path("album.json"))


SCRIPT = str(Path(__file__).absolute())
if sys.argv[1:2] == ["make"]:
    make(int(sys.argv[2]))
else:
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["RFYD_HOME"] = "home"
        main(sys.argv[1] if sys.argv[1:] else "10")
