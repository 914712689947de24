import whywhere as ww


def test_every_sample_opens_with_subgroups(client):
    samples = client.ok("GET", "/samples")
    assert len(samples) == 12
    for sample in samples:
        job = client.finish(f"/samples/{sample['name']}")
        dataset = client.ok("GET", f"/datasets/{job['dataset_id']}")
        assert dataset["rows"] == len(ww.load_sample(sample["name"]))
        options = {
            "model_id": job["model_id"],
            "score": dataset["setup"]["score"],
            "min_support": sample["min_support"],
        }
        search = client.finish(f"/datasets/{dataset['id']}/searches", options)["search_id"]
        assert client.ok("GET", f"/searches/{search}")["patterns"] > 0
