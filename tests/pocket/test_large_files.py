"""What is too large for memory goes through temporary files, which a browser only imitates."""

ROUND_TRIP = """async ([from, to]) => {
  const file = await (await fetch(`~app${from}`)).blob();
  return (await fetch(`~app${to}`, {method: "POST", body: file})).json();
}"""
ADD_PICTURE = """async campaign => {
  const canvas = new OffscreenCanvas(800, 800), context = canvas.getContext("2d");
  const image = context.createImageData(800, 800);
  for (let at = 0, seed = 1; at < image.data.length; at++)
    image.data[at] = (seed = seed * 16807 % 2147483647) >> 8 & 255;
  context.putImageData(image, 0, 0);
  const body = await canvas.convertToBlob();
  const {picture} = await (await fetch(`~app${campaign}/pictures`, {method: "POST", body})).json();
  const line = `![Noise](picture:${picture})`;
  await fetch(`~app/api${campaign}/commands`, {method: "POST", body: JSON.stringify({line})});
  return body.size;
}"""


def test_a_large_picture_is_exported_and_restored_and_so_is_the_library(screen):
    screen.open().tap("Quick start")
    screen.plays("The first line.")
    campaign = screen.route
    size = screen.tab.evaluate(ADD_PICTURE, campaign)
    assert size > 2**20
    restored = screen.tab.evaluate(ROUND_TRIP, [f"{campaign}/export?format=json", "/library/restore"])
    assert restored["ok"], restored
    assert len(screen.get(f"{campaign}%202/export?format=html")) > size * 4 / 3
    library = screen.tab.evaluate(ROUND_TRIP, ["/library/backup", "/library/restore"])
    assert library["ok"] and len(library["left_out"]) == 2, library
