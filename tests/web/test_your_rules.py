from rfyd import Campaign


def test_the_lab_writes_out_a_variant(client):
    assert 'form="lab-rules" name="variant" value="a"' in client.get("/lab?a=wide").text
    assert "one d8 [changed from the draft: d6]" in client.get("/lab/rules.txt?a=wide&variant=a").text
    assert "one d6 for each" in client.get("/lab/rules.txt?a=wide&variant=").text


def test_a_campaigns_lab_offers_its_playtest_record(client):
    Campaign.create("Tale", seed=1)
    assert 'value="playtest"' in client.get("/campaigns/Tale/lab", follow_redirects=True).text
    record = client.get("/campaigns/Tale/export?format=playtest", follow_redirects=True)
    assert "No conflict has been finished yet." in record.text
