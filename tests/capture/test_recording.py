"""What capture records, against counts worked out by hand and against PyTorch running for real."""

import gc
import math
import os
import pickle
import random

import pytest
import torch
from torch import nn
from torch.nn import functional
from torch.utils.checkpoint import checkpoint
from torch.utils.flop_counter import FlopCounterMode

from rigsim import CaptureError, RigsimError, RigsimWarning, capture, run
from rigsim.capture.model import amount_at


class Wrapped(nn.Module):
    """A function of a 16 × 16 linear layer and the inputs."""

    def __init__(self, function):
        super().__init__()
        self.function, self.linear = function, nn.Linear(16, 16, bias=False)

    def forward(self, *inputs):
        return self.function(self.linear, *inputs)


class Block(nn.Module):
    def __init__(self, width=32):
        super().__init__()
        self.norm, self.qkv, self.out = (
            nn.LayerNorm(width),
            nn.Linear(width, 3 * width),
            nn.Linear(width, width),
        )

    def forward(self, x):
        q, k, v = self.qkv(self.norm(x)).unflatten(-1, (3, 2, -1)).permute(2, 0, 3, 1, 4)
        attended = functional.scaled_dot_product_attention(q, k, v, is_causal=True)
        return x + self.out(attended.transpose(1, 2).flatten(2))


def layers(model, mode="fp32"):
    recorded = model.document["modes"][mode]
    return [recorded["layers"][index] for index in recorded["order"]]


def operators(model, kind, batch=2, mode="fp32", backward=False):
    """The sizes of each one of that kind, and how often it runs."""
    return [
        ([amount_at(size, batch) for size in sizes], amount_at(step[1], batch))
        for layer in layers(model, mode)
        for step in layer["steps"]
        for own_kind, _, *sizes in (model.document["operators"][index] for index in step[4 + backward])
        if own_kind == kind
    ]


def simulated(model, **training):
    job = {"model": model, "cluster": "1xa100", "training": {"global_batch": 2, **training}}
    return run(job, advice="none").summary


def really_saved_bytes(module, x):
    storages = {}

    def pack(tensor):
        storages[tensor.untyped_storage().data_ptr()] = tensor.untyped_storage().nbytes()
        return tensor

    with torch.autograd.graph.saved_tensors_hooks(pack, lambda tensor: tensor):
        output = module(x)
    state = {tensor.data_ptr() for tensor in (*module.parameters(), *module.buffers())}
    assert output.requires_grad
    return sum(size for address, size in storages.items() if address not in state)


def test_convolutions_of_every_kind_match_a_real_run_at_another_batch():
    module = nn.Sequential(
        nn.Conv3d(4, 8, (3, 1, 3), stride=2, groups=2),
        nn.BatchNorm3d(8),
        nn.ReLU(inplace=True),
        nn.ConvTranspose3d(8, 6, 2, stride=2),
        nn.GELU(),
        nn.Flatten(2),
        nn.Conv1d(6, 6, 5, groups=6),
    )
    model = capture(module, torch.randn(2, 4, 9, 9, 9))
    with FlopCounterMode(display=False) as counter:
        saved_bytes = really_saved_bytes(module, torch.randn(7, 4, 9, 9, 9))
    assert model.saved_bytes(7, "fp32") == saved_bytes
    assert simulated(model)["model"]["forward_flops_per_sample"] == counter.get_total_flops() / 7
    assert model.parameters == sum(weight.numel() for weight in module.parameters())
    assert len(operators(model, "convolution", backward=True)) == 5  # the input needs no gradient


def test_each_mode_saves_what_its_types_take():
    """The layer's input, and the input of a norm that autocast runs in fp32, with two statistics a row."""
    model = capture(nn.Sequential(nn.Linear(64, 32), nn.LayerNorm(32)), torch.empty(2, 64))
    assert model.saved_bytes(10, "fp32") == 10 * (64 * 4 + 32 * 4 + 8)
    assert model.saved_bytes(10, "autocast") == 10 * (64 * 2 + 32 * 4 + 8)
    assert model.saved_bytes(10, "half") == 10 * (64 * 2 + 32 * 2 + 8)


def test_attention_stays_fused_and_equal_blocks_merge():
    model = capture(nn.Sequential(*(Block() for _ in range(5))), torch.empty(2, 100, 32, requires_grad=True))
    assert operators(model, "attention", 3, "half") == [([2, 3, 2, 2, 100, 100, 16, 16, 1, 0, 0], 1)] * 5
    assert [layer["name"] for layer in layers(model)[1:4]] == ["*"] * 3
    assert {amount_at(layer["checkpoint_bytes"], 3) for layer in layers(model)[:5]} == {3 * 100 * 32 * 4}


def test_a_fused_rms_norm_saves_its_input_and_one_value_a_row():
    model = capture(nn.RMSNorm(64).bfloat16(), torch.empty(2, 10, 64, dtype=torch.bfloat16))
    assert model.saved_bytes(2) == 20 * (64 * 2 + 4)
    assert len(operators(model, "layer_norm", mode="half", backward=True)) == 1


def test_values_are_read_exactly():
    def forward(linear, x, mask):
        rows = x[mask]
        return linear(rows[:, : int(torch.tensor([4, 12], device=x.device).sum())])

    mask = torch.tensor([[True, False, True, True]] * 2)
    model = capture(Wrapped(forward), (torch.empty(2, 4, 20), mask))
    assert operators(model, "linear", batch=10) == [([4, 1, 30, 16, 16, 0], 1)]
    assert len(operators(model, "sync")) == 2


def test_experts_share_their_rows_evenly_in_every_mode():
    def forward(linear, x):
        ends = torch.arange(1, 5, dtype=torch.int32, device=x.device) * 2 * len(x)
        return torch._grouped_mm(x.flatten(0, 1), linear.weight.repeat(4, 1, 1).mT, offs=ends).square()

    model = capture(Wrapped(forward), torch.empty(2, 8, 16))
    assert operators(model, "matmul", 10) == [([4, 4, 20, 16, 16, 0], 1)]
    assert operators(model, "matmul", 10, "autocast")[0][0][0] == 2


def test_a_loop_over_samples_follows_the_batch():
    model = capture(
        Wrapped(lambda linear, items: [linear(item) for item in items]), ([torch.empty(5, 16)] * 2,)
    )
    assert sum(math.prod(sizes[1:5]) * times for sizes, times in operators(model, "linear", 9)) == 9 * 5 * 256


def test_inputs_without_a_batch_axis_stay_and_flattened_ones_grow():
    fixed = capture(
        Wrapped(lambda linear, x, table: x @ linear(table).T), (torch.empty(2, 16), torch.empty(6, 16))
    )
    assert operators(fixed, "linear", 8)[0][0][2] == 6
    rows = capture(
        Wrapped(lambda linear, x, rows: x + linear(rows).view(len(x), 3, 16).sum(1)),
        (torch.empty(2, 16), torch.empty(6, 16)),
    )
    assert operators(rows, "linear", 8)[0][0][2] == 24


def test_a_batch_of_one_gives_the_same_model_and_squares_are_followed():
    module = Wrapped(lambda linear, x: (linear(x) @ x.T).softmax(1))
    model = capture(module, torch.empty(1, 16))
    assert model.document == capture(module, torch.empty(2, 16)).document
    assert model.saved_bytes(100, "fp32") == 4 * (100 * 16 + 100 * 100)


class Adapted(nn.Module):
    def __init__(self):
        super().__init__()
        self.encoder, self.base = (
            nn.Linear(8, 64, bias=False),
            nn.Linear(64, 64, bias=False).requires_grad_(False),
        )
        self.down, self.up = nn.Linear(64, 4, bias=False), nn.Linear(4, 64, bias=False)

    def forward(self, x):
        with torch.no_grad():
            x = self.encoder(x)
        return self.base(x) + self.up(self.down(x))


def test_frozen_parts_have_no_gradients():
    model = capture(Adapted(), torch.empty(2, 8))
    assert (model.parameters, model.trained_parameters) == (8 * 64 + 64 * 64 + 2 * 256, 2 * 256)
    assert sum(layer["frozen_bytes"] for layer in layers(model)) == 4 * (8 * 64 + 64 * 64)
    products = operators(model, "linear", backward=True) + operators(model, "matmul", backward=True)
    assert sorted(sizes[2:5] for sizes, _ in products) == [[2, 4, 64], [4, 64, 2], [64, 4, 2]]


def test_weights_inside_a_custom_function_are_trained():
    class Scale(torch.autograd.Function):
        @staticmethod
        def forward(ctx, x, weight):
            ctx.save_for_backward(x)
            return x @ weight

        @staticmethod
        def backward(ctx, gradient):
            return None, ctx.saved_tensors[0].T @ gradient

    model = capture(Wrapped(lambda linear, x: Scale.apply(x, linear.weight)), torch.empty(2, 16))
    assert (model.trained_parameters, model.saved_bytes(2, "fp32")) == (256, 2 * 16 * 4)


def test_an_unknown_operator_is_costed_by_its_bytes_and_named():
    @torch.library.custom_op("tests::scan", mutates_args=())
    def scan(x: torch.Tensor) -> torch.Tensor:
        return x.clone()

    scan.register_fake(torch.empty_like)
    model = capture(Wrapped(lambda linear, x: linear(scan(x))), torch.empty(2, 16))
    assert model.unknown_operators == ["tests::scan"]
    assert operators(model, "unknown", 5)[0][0][0] == 2 * 5 * 16 * 4
    assert any("tests::scan" in note for note in simulated(model)["notes"])


@pytest.mark.parametrize("reentrant", [False, True])
def test_the_modules_own_checkpoints_are_left_out(reentrant):
    module = Wrapped(lambda linear, x: checkpoint(lambda y: linear(y).sin(), x, use_reentrant=reentrant))
    with pytest.warns(RigsimWarning, match="training.recompute"):
        assert capture(module, torch.empty(2, 16)).saved_bytes(2, "fp32") == 2 * 2 * 16 * 4


def test_a_failure_names_the_submodule_and_leaves_pytorch_as_it_was():
    module = nn.Sequential(nn.Linear(4, 8), nn.Sequential(nn.ReLU(), nn.Linear(9, 2)))
    with pytest.raises(CaptureError) as failure:
        capture(module, torch.empty(2, 4))
    assert failure.value.submodule == "1.1" and "1.1 (Linear)" in str(failure.value)
    assert not module[0].weight.is_meta and gc.isenabled()
    with torch.autocast("cpu"):  # the CPU's own rule, which CUDA lacks
        assert functional.avg_pool3d(torch.ones(1, 2, 2, 2).bfloat16(), 2).dtype == torch.float32


@pytest.mark.parametrize(
    ("module", "args"),
    [
        (len, torch.empty(2, 4)),
        (nn.Linear(4, 4), ()),
        (nn.Linear(4, 4), torch.empty(0, 4)),
        (nn.Linear(4, 4).requires_grad_(False), torch.empty(2, 4)),
        (nn.LazyLinear(4), torch.empty(2, 4)),
        (Wrapped(lambda linear, x: linear(x).detach()), torch.empty(2, 16)),
        (Wrapped(lambda linear, x: linear(x).view(2, 16)), torch.empty(2, 16)),
    ],
)
def test_what_cannot_be_captured_is_refused(module, args):
    with pytest.raises(CaptureError):
        capture(module, args)


def test_the_module_and_the_random_numbers_are_untouched():
    module = nn.Sequential(nn.Linear(4, 4), nn.BatchNorm1d(4), nn.Dropout())
    before = {name: tensor.clone() for name, tensor in module.state_dict().items()}
    states = torch.get_rng_state(), random.getstate()
    capture(module, torch.ones(2, 4))
    assert all(torch.equal(before[name], tensor) for name, tensor in module.state_dict().items())
    assert module[0].weight.grad is None
    assert torch.equal(states[0], torch.get_rng_state()) and states[1] == random.getstate()


def test_a_model_is_a_path(tmp_path, rigsim):
    model = capture(nn.Linear(4, 4), torch.empty(2, 4), name="tiny")
    copy, temporary = pickle.loads(pickle.dumps(model)), os.fspath(model)
    del model
    assert not os.path.exists(temporary)
    assert run(model=copy, cluster="1xa100", advice="none").scenario["model"]["name"] == "tiny"
    copy.save(tmp_path / "tiny.json")
    assert rigsim.json("show", "./tiny.json")["parameters"] == 20
    with pytest.raises(RigsimError):
        copy.save(tmp_path / "missing" / "tiny.json")
