from itertools import chain, repeat


def test_an_upload_of_hundreds_of_megabytes_reaches_the_reader(client):
    film = chain([b"film"], repeat(bytes(1_000_000), 210))
    refused = client.post("/library/restore?file=film.mp4", content=film)
    assert refused.status_code == 422 and "film.mp4 is neither a JSON export" in refused.json()["error"]
