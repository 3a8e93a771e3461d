"""Captured models against rigsim's own, and the notebook."""

import json
import sys

import nbclient
import nbformat
import pytest
import torch
import torchvision

from rigsim import capture


def test_resnet_50_agrees_with_the_built_in_one(rigsim, tmp_path):
    with torch.device("meta"):
        capture(torchvision.models.resnet50(), torch.empty(2, 3, 224, 224), output=tmp_path / "captured.json")
    for setting in "software.layout=nchw", "software.layout=nhwc", "training.precision=tf32":
        job = [
            "--cluster",
            "1xa100",
            "--advice",
            "none",
            "--set",
            "training.micro_batch=256",
            "--set",
            setting,
        ]
        own, captured = (rigsim.json("run", "--model", name, *job) for name in ("resnet-50", "captured.json"))
        assert captured["model"] | {"name": "resnet-50"} == own["model"]
        assert captured["step_time_s"] == pytest.approx(own["step_time_s"], rel=0.05)
        assert captured["memory"]["needed_bytes"] == pytest.approx(own["memory"]["needed_bytes"], rel=0.05)


def test_a_detector_runs_on_invented_proposals():
    target = {"boxes": torch.tensor([[4.0, 4, 40, 50]]), "labels": torch.tensor([1])}
    with torch.device("meta"):
        backbone = torch.nn.Conv2d(3, 8, 8, 8)
        backbone.out_channels = 8
        anchors = torchvision.models.detection.anchor_utils.AnchorGenerator(((32,),), ((1.0,),))
        module = torchvision.models.detection.FasterRCNN(backbone, 2, 64, 64, rpn_anchor_generator=anchors)
        images = list(torch.empty(2, 3, 64, 64))
    model = capture(module, (images, [target] * 2))
    assert set(model.document["modes"]) == {"fp32", "autocast", "half"}
    assert {"torchvision::nms", "torchvision::roi_align", "read_value"} <= {
        row[1] for row in model.document["operators"]
    }
    assert not model.unknown_operators


def test_the_notebook(root, tmp_path, monkeypatch):
    notebook = nbformat.read(root / "analysis/notebooks/capture/module-to-cluster.ipynb", as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    kernel = tmp_path / "kernels" / "python3" / "kernel.json"
    kernel.parent.mkdir(parents=True)
    kernel.write_text(
        json.dumps({"argv": [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]})
    )
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    monkeypatch.setenv("PYTHONPATH", str(root / "analysis/python"))
    nbclient.NotebookClient(notebook, timeout=120).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("image/png" in output.get("data", {}) for output in outputs) == 3
    assert not [output.text for output in outputs if "Warning" in output.get("text", "")]
    assert "blocks.*.self_attn" in json.dumps(outputs)
