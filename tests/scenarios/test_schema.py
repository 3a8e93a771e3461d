"""rigsim schema: the JSON Schema agrees with the reader, and the list of keys with both."""

import jsonschema
import pytest
import yaml


@pytest.fixture(scope="module")
def validator(module_rigsim):
    schema = module_rigsim.json("schema")
    jsonschema.Draft7Validator.check_schema(schema)
    return jsonschema.Draft7Validator(schema)


@pytest.mark.unsanitized
def test_shipped_scenarios_are_valid(validator, root):
    seeds = [
        root / "tests/fuzz/seeds/scenario" / name for name in ("full.yaml", "clusters.yaml", "device.yaml")
    ]
    for path in [*seeds, *root.glob("scenarios/*.yaml"), *root.glob("scenarios/published/*.yaml")]:
        error = jsonschema.exceptions.best_match(validator.iter_errors(yaml.safe_load(path.read_text())))
        assert error is None, f"{path}: {error.json_path}: {error.message}"


@pytest.mark.parametrize(
    "text",
    [
        "cluster: {gpu: 3090, network: {type: InfiniBand, speed: 400Gbps}}",
        "training: {tokens: 100B, seq_len: '1_024', dropout: 'On'}",
        "parallel: AUTO",
        "{$schema: rigsim.schema.json, x-shared: {a: 1}}",
        "clusters: [8xa100, {gpu: h100, name: new, training: {precision: fp8}}]",
    ],
)
def test_what_the_reader_takes_is_valid(validator, text):
    validator.validate(yaml.safe_load(text))


@pytest.mark.parametrize(
    "text",
    [
        "trainig: {}",
        "training: {seqlen: 1}",
        "training: {seq_len: 0}",
        "training: {seq_len: '1,5'}",
        "training: {precision: fp3}",
        "cluster: {network: {speed: 400}}",
        "cluster: {training: {}}",
        "model: {layer: 2}",
        "parallel: best",
        "clusters: []",
    ],
)
def test_what_the_reader_refuses_is_invalid(validator, text):
    assert not validator.is_valid(yaml.safe_load(text))


def test_keys_are_listed_by_section(rigsim):
    rows = {row["key"]: row for row in rigsim.json("schema", "--keys", "parallel")["keys"]}
    assert rows["parallel.zero"]["values"] == "0 to 3"
    assert rows["parallel.schedule"]["values"] == "1f1b, gpipe or zero-bubble"
    assert all(key.startswith("parallel") for key in rows)
    assert max(map(len, rigsim("schema", "--keys").stdout.splitlines())) <= 100
    assert "'training'" in rigsim.refuses("schema", "--keys", "trainig")
