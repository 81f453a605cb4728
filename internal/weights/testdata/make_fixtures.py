"""Writes the fixtures beside this file with PyTorch and safetensors, and what PyTorch reads in them."""

import json
from fractions import Fraction
from pathlib import Path

import torch
from safetensors.torch import save_file

HERE = Path(__file__).parent


def state_dict() -> dict[str, torch.Tensor]:
    """Returns a module's own state dict, with every type and kind of view added."""
    torch.manual_seed(1)
    state: dict[str, torch.Tensor] = torch.nn.Linear(3, 2).state_dict()
    base = torch.randn(4, 6)
    state["base"] = base
    state["tied"] = base
    state["transposed"] = base.t()
    state["rows"] = base[2:]
    state["strided"] = base[1:, 1::2]
    state["permuted"] = base.view(2, 3, 4).permute(2, 0, 1)
    state["expanded"] = base[3, 2:4].expand(3, 2)
    state["scalar"] = base[1, 1]
    state["empty"] = torch.zeros(0, 3)
    state["parameter"] = torch.nn.Parameter(torch.randn(2))
    state["half"] = torch.tensor([[0.1, -65504.0, 6e-8], [-0.0, 3e-5, 1.0]]).half().t()
    state["bfloat16"] = torch.tensor([0.1, -3e38, 1e-39]).bfloat16()
    state["double"] = torch.randn(3, dtype=torch.float64)
    state["position_ids"] = torch.arange(4).expand(1, -1)
    return state


def save(value: object, name: str, zipped: bool = True, protocol: int = 2) -> None:
    torch.save(value, HERE / name, pickle_protocol=protocol, _use_new_zipfile_serialization=zipped)


def main() -> None:
    state = state_dict()
    for protocol in (2, 4):
        save(state, f"zip{protocol}.bin", True, protocol)
        save(state, f"stream{protocol}.bin", False, protocol)
    copies = {name: tensor.detach().contiguous().clone() for name, tensor in state.items()}
    save_file(copies, HERE / "model.safetensors", {"format": "pt"})

    lines = []
    for name, tensor in state.items():
        values = tensor.float().flatten().tolist() if tensor.is_floating_point() else None
        lines.append(f"{json.dumps(name)}: {json.dumps({'shape': list(tensor.shape), 'values': values})}")
    (HERE / "expected.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")

    one = torch.ones(1)
    save({"weight": one, "ratio": Fraction(1, 3)}, "foreign_zip.bin", True, 4)
    save({"weight": one, "ratio": Fraction(1, 3)}, "foreign_stream.bin", False)
    save({"state_dict": {"weight": one}, "loss": 0.5}, "nested.bin", False)
    save({"weight": one.expand(1 << 15, 1 << 15)}, "expanded.bin", False)
    save({"weight": torch._neg_view(one)}, "negated.bin", False)
    not_finite = {
        "nan": torch.tensor([1.0, torch.nan]),
        "infinite": torch.tensor([1.0, -torch.inf]).half(),
        "huge": torch.tensor([1.0, 1e300], dtype=torch.float64),
    }
    save_file(not_finite, HERE / "not_finite.safetensors")


if __name__ == "__main__":
    main()
