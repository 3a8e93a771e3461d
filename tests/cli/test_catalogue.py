"""list, show and schema."""

import csv
import io
import re

import jsonschema
import pytest
import yaml

LISTS = ["devices", "systems", "links", "models", "stacks"]


@pytest.fixture(scope="module")
def catalogue(module_rigsim):
    return {
        kind: {card["name"]: card for card in cards} for kind, cards in module_rigsim.json("list").items()
    }


def test_figures_are_the_datasheets_in_base_units(catalogue):
    a100 = catalogue["devices"]["a100-sxm-80gb"]
    assert a100["memory_bytes"] == 80 * 2**30
    assert a100["memory_bytes_per_s"] == 2039e9
    assert a100["bf16_flops_per_s"] == 312e12
    assert a100["fp8_flops_per_s"] is None
    assert catalogue["systems"]["p4d.24xlarge"]["nic_bytes_per_s"] == 100e9 / 8
    assert catalogue["links"]["infiniband-ndr"]["bytes_per_s"] == 400e9 / 8


def test_every_device_has_sources_and_agrees_with_its_links(catalogue):
    links = catalogue["links"]
    for name, device in catalogue["devices"].items():
        assert device["sources"], name
        assert device["host_link"] in (None, *links), name
        if device["peer_link"]:
            total = device["peer_links"] * links[device["peer_link"]]["bytes_per_s"]
            assert device["peer_bytes_per_s"] == pytest.approx(total), name
        assert device["borrowed"] == any("No kernel timings" in note for note in device["notes"]), name


def test_every_efficiency_profile_has_a_device(catalogue, root):
    profiles = yaml.safe_load((root / "topologies/catalog/efficiency.yaml").read_text())
    assert {device["profile"] for device in catalogue["devices"].values()} == set(profiles) - {"defaults"}


def test_no_name_hides_another(root):
    """Names are matched without their punctuation, and aliases are found by their place in the file."""
    names = []
    for file in ("devices", "systems"):
        for name, entry in yaml.safe_load((root / f"topologies/catalog/{file}.yaml").read_text()).items():
            assert "aliases" not in list(entry)[1:], name
            names += {re.sub(r"[-_. ]", "", str(each)) for each in [name, *entry.get("aliases", [])]}
    assert [name for name in names if names.count(name) > 1] == []


@pytest.mark.parametrize("kind", LISTS)
def test_screen_and_csv_list_the_same_entries(rigsim, catalogue, kind):
    screen = rigsim("list", kind).stdout.splitlines()
    rows = list(csv.DictReader(io.StringIO(rigsim("list", kind, "--csv").stdout)))
    assert [row["name"] for row in rows] == list(catalogue[kind])
    assert set(catalogue[kind]) <= {line.split(" ")[0] for line in screen}
    assert max(map(len, screen)) <= 100
    for row in rows:
        for key, value in catalogue[kind][row["name"]].items():
            if type(value) in (int, float):
                assert float(row[key]) == value


@pytest.mark.parametrize(
    ("typed", "kind", "name"),
    [
        ("NVIDIA H100", "device", "h100-sxm"),
        ("3090", "device", "rtx-3090"),
        ("DGX_H100", "system", "dgx-h100"),
        ("nvlink4", "link", "nvlink4"),
        ("llama-3.1-8b", "model", "llama-3.1-8b"),
        ("megatron", "stack", "megatron"),
        ("16xa100", "cluster", "16xa100"),
    ],
)
def test_show_finds_each_kind(rigsim, typed, kind, name):
    card = rigsim.json("show", typed)
    assert (card["catalogue"], card["name"]) == (kind, name)
    screen = rigsim("show", typed).stdout.splitlines()
    assert name in screen[0]
    assert max(map(len, screen)) <= 100


@pytest.mark.parametrize(
    "arguments",
    [
        ["list", "devcies"],
        ["list", "--csv"],
        ["list", "devices", "links"],
        ["show"],
        ["show", "dgx-h1000"],
        ["show", "system", "h100"],
        ["show", "12xh100"],
    ],
)
def test_mistakes(rigsim, arguments):
    rigsim.refuses(*arguments)


def test_schema_accepts_a_full_cluster_and_rejects_mistakes(rigsim):
    schema = rigsim.json("schema")
    kind = jsonschema.validators.validator_for(schema)
    kind.check_schema(schema)
    validator = kind(schema)
    validator.validate({"model": "llama-3.1-8b", "cluster": "8xa100"})
    validator.validate({"cluster": rigsim.json("show", "16xa100")["settings"]})
    assert not validator.is_valid({"cluster": {"gpu": "h100", "nodez": 2}})
    assert not validator.is_valid({"cluster": {"gpu": "h100", "nodes": 0}})


def test_a_count_that_rounds_up_takes_the_next_unit(rigsim):
    screen = rigsim("list", "models").stdout
    assert re.search(r"^ *gemma-3-1b .* 1\.00B ", screen, re.M)
    assert not re.search(r"\de[+-]\d|\b1000M|\b10\.00B", screen)
