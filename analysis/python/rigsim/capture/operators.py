"""What kind of work each of PyTorch's operators is, and its sizes in the order of the file."""

import enum
import functools
import math
from dataclasses import dataclass
from typing import Any

import torch

from .tensors import distinct_values, is_channels_last


class Kind(str, enum.Enum):
    LINEAR = "linear"
    MATMUL = "matmul"
    CONVOLUTION = "convolution"
    ATTENTION = "attention"
    SYNC = "sync"
    ELEMENTWISE = "elementwise"
    STRIDED = "strided"
    INDEXED = "indexed"
    REDUCTION = "reduction"
    BATCH_NORM = "batch_norm"
    GROUP_NORM = "group_norm"
    LAYER_NORM = "layer_norm"
    SOFTMAX = "softmax"
    UNKNOWN = "unknown"
    VIEW = "view"  # these two launch no kernel, and are not in the file
    ALLOCATION = "allocation"


PRODUCTS = (Kind.LINEAR, Kind.MATMUL, Kind.CONVOLUTION, Kind.ATTENTION)
NORMS = (Kind.BATCH_NORM, Kind.GROUP_NORM, Kind.LAYER_NORM)
POINTWISE = (Kind.ELEMENTWISE, Kind.STRIDED)
# Names have no underscores at their ends, and no "_backward".
NAMES = {
    Kind.MATMUL: "mm bmm addmm baddbmm mv addmv grouped_mm",
    Kind.CONVOLUTION: "convolution",
    Kind.ATTENTION: "scaled_dot_product_flash_attention scaled_dot_product_efficient_attention",
    Kind.SYNC: "local_scalar_dense is_nonzero equal allclose",
    Kind.ELEMENTWISE: """to_copy copy fill zero zeros ones full zeros_like ones_like full_like new_zeros
        new_ones new_full scalar_tensor arange linspace eye rand randn randint rand_like randn_like
        randint_like normal uniform bernoulli random exponential native_dropout masked_fill floor_divide
        rsub threshold hardtanh hardswish hardsigmoid leaky_relu elu gelu silu mish softplus log_sigmoid
        log_sigmoid_forward glu prelu_kernel complex polar isin""",
    Kind.STRIDED: "cat stack slice select",
    Kind.INDEXED: """index index_put index_put_impl index_select index_add index_copy index_fill gather
        scatter scatter_add scatter_reduce masked_scatter masked_select embedding embedding_dense as_strided
        diagonal diagonal_copy unfold slice_scatter select_scatter roll flip repeat repeat_interleave tril
        triu constant_pad_nd im2col col2im pixel_shuffle pixel_unshuffle channel_shuffle nonzero sort topk
        unique2 unique_consecutive unique_dim bincount histc searchsorted bucketize randperm cumsum cumprod
        nll_loss nll_loss_forward nll_loss2d nll_loss2d_forward nms roi_align grid_sampler_2d
        grid_sampler_3d""",
    Kind.REDUCTION: """sum mean prod max min amax amin aminmax argmax argmin any all is_all_true is_any_true
        var std var_mean std_mean linalg_vector_norm logsumexp dot vdot cdist cdist_forward mse_loss
        smooth_l1_loss huber_loss binary_cross_entropy binary_cross_entropy_with_logits
        weight_norm_interface""",
    Kind.BATCH_NORM: "native_batch_norm native_batch_norm_legit",
    Kind.GROUP_NORM: "native_group_norm",
    Kind.LAYER_NORM: "native_layer_norm rms_norm",
    Kind.SOFTMAX: "softmax log_softmax safe_softmax softmax_data log_softmax_data",
    Kind.VIEW: "unsafe_view unsafe_split unsafe_split_with_sizes lift_fresh",
}
KINDS = {name: kind for kind, names in NAMES.items() for name in names.split()}
RESAMPLING = ("pool", "upsample_", "reflection_pad", "replication_pad")
NEED_VALUES = "nonzero masked_select unique2 unique_consecutive unique_dim bincount nms ctc_loss"
# These read only as much of their first operand as they write.
LOOK_UPS = (
    "embedding",
    "index",
    "index_select",
    "gather",
    "roi_align",
    "nll_loss_forward",
    "nll_loss2d_forward",
)
# These take only its shape, or overwrite it unread.
WRITE_ONLY = ("copy", "fill", "zero", "normal", "uniform", "bernoulli", "random", "exponential")
# These change it in a few places.
SCATTERS = ("index_put", "index_put_impl", "index_add", "index_copy", "scatter", "scatter_add")


@dataclass(frozen=True)
class Facts:
    name: str
    stem: str
    kind: Kind
    mutates: bool
    in_place: bool  # it writes its first operand, and returns it
    needs_values: bool
    replays: bool  # its values are worth working out


@functools.cache
def facts_of(operator: Any) -> Facts:
    name = operator._overloadpacket.__name__
    stem = name.strip("_").replace("_backward", "")
    if operator.is_view or torch.Tag.inplace_view in operator.tags:
        kind = Kind.VIEW
    elif "empty" in name:
        kind = Kind.ALLOCATION
    elif stem in KINDS:
        kind = KINDS[stem]
    elif torch.Tag.pointwise in operator.tags:
        kind = Kind.ELEMENTWISE
    else:
        known = operator.namespace == "aten" and any(part in name for part in RESAMPLING)
        kind = Kind.INDEXED if known else Kind.UNKNOWN
    needs_values = kind is Kind.SYNC or name.lstrip("_") in NEED_VALUES.split()
    costly = kind in (*PRODUCTS, *NORMS, Kind.ALLOCATION) or stem in ("embedding", "roi_align")
    mutates = operator._schema.is_mutable
    return Facts(
        name if operator.namespace in ("aten", "rigsim") else f"{operator.namespace}::{name}",
        stem,
        kind,
        mutates,
        in_place=mutates and name.endswith("_") and not stem.startswith("foreach"),
        needs_values=needs_values or operator is torch.ops.aten.repeat_interleave.Tensor,
        replays=not costly and (kind is not Kind.UNKNOWN or operator.namespace == "aten"),
    )


@dataclass
class Kernel:
    kind: Kind
    name: str
    sizes: list[float]


def _width(tensor: Any) -> int:
    return 2 if tensor.element_size() <= 2 else 4


def _matmul(facts: Facts, args: Any) -> Kernel:
    left, right = args[1:3] if "add" in facts.name else args[:2]
    m, k = left.shape[-2:]
    n = right.shape[-1] if right.dim() > 1 else 1
    batch = left.shape[0] if left.dim() == 3 else 1
    if facts.stem == "grouped_mm" and min(left.dim(), right.dim()) == 2:  # the groups share one side evenly
        batch = len(args[2])
        m, n, k = (
            (m / batch, n, k)
            if right.dim() == 3
            else (m, n / batch, k)
            if left.dim() == 3
            else (m, n, k / batch)
        )
    transposed = left.stride(-2) == 1 and left.stride(-1) != 1
    return Kernel(Kind.MATMUL, facts.name, [_width(left), batch, m, n, k, transposed])


def _convolutions(facts: Facts, args: Any, result: Any) -> list[Kernel]:
    if facts.name == "convolution":
        (x, weight, bias, strides, _, _, transposed, _, groups), y = args, result
        wanted = {0: facts.name}
    else:
        y, x, weight, _, strides, _, _, transposed, _, groups, (*gradients, bias) = args
        wanted = {i + 1: name for i, name in enumerate(("input_gradient", "weight_gradient")) if gradients[i]}
    window = [1, 1, *weight.shape[2:]][-3:]
    sizes = [x.numel() // x.shape[1], y.numel() // y.shape[1], x.shape[1], y.shape[1], groups, *window]
    sizes += [max(strides), transposed, is_channels_last(x)]
    kernels = [Kernel(Kind.CONVOLUTION, name, [_width(x), which, *sizes]) for which, name in wanted.items()]
    size_bytes = y.numel() * y.element_size()
    if facts.name == "convolution" and bias is not None:
        kernels.append(Kernel(Kind.STRIDED, "bias", [2 * size_bytes, 0, 2 * y.numel(), 0]))
    elif bias:
        kernels.append(Kernel(Kind.REDUCTION, "bias_gradient", [size_bytes, size_bytes, y.numel(), 0]))
    return kernels


def _attention(operator: Any, facts: Facts, args: Any) -> Kernel:
    named = dict(zip((argument.name for argument in operator._schema.arguments), args, strict=False))
    query, key, value = named["query"], named["key"], named["value"]
    batch, heads, queries, head_dim = query.shape
    sizes = [_width(query), batch, heads, key.shape[1], queries, key.shape[2], head_dim, value.shape[3]]
    flags = [named.get("is_causal", False), named.get("dropout_p", 0) > 0, named.get("attn_bias") is not None]
    return Kernel(
        Kind.ATTENTION, "attention_backward" if "backward" in facts.name else "attention", sizes + flags
    )


def product_kernels(operator: Any, facts: Facts, args: Any, result: Any) -> list[Kernel]:
    if facts.kind is Kind.CONVOLUTION:
        return _convolutions(facts, args, result)
    return [_attention(operator, facts, args) if facts.kind is Kind.ATTENTION else _matmul(facts, args)]


def touched_values(facts: Facts, inputs: list[Any], outputs: list[Any]) -> tuple[list[int], list[int]]:
    """How many values of each input are read, and of each output written."""
    read, written = list(map(distinct_values, inputs)), list(map(distinct_values, outputs))
    if not read or not written:
        return read, written
    if facts.stem in WRITE_ONLY or facts.stem.endswith("_like") or facts.stem.startswith("new_"):
        read[0] = 0
    elif facts.stem in LOOK_UPS and "backward" not in facts.name:
        read[0] = min(read[0], written[0])
    elif facts.stem in SCATTERS and facts.in_place:
        read[0] = written[0] = min(read[0], max(read[1:], default=0))
    elif facts.stem.startswith("nll_loss"):  # its backward pass does not read the log-probabilities
        read[1] = 0
    return read, written


def _lies_like(tensor: Any, result: Any) -> bool:
    pairs = zip(tensor.shape, tensor.stride(), result.stride(), strict=False)
    return bool(tensor.shape == result.shape and all(size == 1 or own == other for size, own, other in pairs))


def _is_dense(tensor: Any) -> bool:
    span = 1 + sum((size - 1) * stride for size, stride in zip(tensor.shape, tensor.stride(), strict=True))
    return bool(span == tensor.numel())


def traffic_kind(facts: Facts, inputs: list[Any], outputs: list[Any], read: list[int]) -> Kind:
    """An elementwise kernel loads wide vectors only when it can walk all its tensors as one flat array."""
    if facts.kind is not Kind.ELEMENTWISE or not outputs:
        return facts.kind
    result = outputs[0]
    flat = all(_lies_like(tensor, result) for tensor, count in zip(inputs, read, strict=True) if count > 1)
    if flat and (result.is_contiguous() or _is_dense(result)):
        return Kind.ELEMENTWISE
    return Kind.INDEXED if facts.stem in ("clone", "copy", "to_copy") else Kind.STRIDED


def rows_of(facts: Facts, args: Any) -> int:
    """The runs of adjacent values that a norm or softmax treats together."""
    if facts.kind not in (*NORMS, Kind.SOFTMAX):
        return 0
    x = args[1] if "backward" in facts.name and facts.kind is not Kind.SOFTMAX else args[0]
    if facts.kind is Kind.BATCH_NORM:  # with channels last it has none
        return 0 if is_channels_last(x) or x.dim() == 2 else int(x.shape[0] * x.shape[1])
    if facts.kind is Kind.GROUP_NORM:
        return int(x.shape[0] * x.shape[1])
    if facts.kind is Kind.SOFTMAX:
        return int(x.numel() // max(1, x.shape[args[2 if "backward" in facts.name else 1]])) if x.dim() else 1
    shape = x.shape[-1:] if facts.stem == "rms_norm" else args[2 if "backward" in facts.name else 1]
    return int(x.numel() // max(1, math.prod(shape)))
