"""Runs ONNX Runtime's symbolic_shape_infer on each file, as with --auto_merge, and checks that it names every size.

Usage: symbolic.py FILE...
"""

import functools
import logging
import sys
import tempfile
from collections.abc import Iterator
from contextlib import chdir

import onnx
import sympy
from onnxruntime.tools.symbolic_shape_infer import SymbolicShapeInference


def graphs(graph: onnx.GraphProto) -> Iterator[onnx.GraphProto]:
    yield graph
    for node in graph.node:
        for attribute in node.attribute:
            if attribute.HasField("g"):
                yield from graphs(attribute.g)


def spell_out_integer_products(graph: onnx.GraphProto) -> None:
    """The tool has no rule for the runtime's MatMulIntegerToFloat, so put standard operators of its shape there."""
    for i, node in reversed(list(enumerate(graph.node))):
        if node.op_type == "MatMulIntegerToFloat":
            sums = node.output[0] + "_sums"
            product = onnx.helper.make_node("MatMulInteger", node.input[:2], [sums])
            node.CopyFrom(onnx.helper.make_node("Cast", [sums], list(node.output), to=onnx.TensorProto.FLOAT))
            graph.node.insert(i, product)


def check(path: str) -> None:
    model = onnx.load(path)
    onnx.checker.check_model(model, full_check=True)
    for graph in graphs(model.graph):
        spell_out_integer_products(graph)
    for graph in graphs(SymbolicShapeInference.infer_shapes(model, auto_merge=True).graph):
        shapes = {value.name: value.type.tensor_type.shape for value in [*graph.value_info, *graph.output]}
        for name in (name for node in graph.node for name in node.output):
            assert all(dim.dim_param or dim.dim_value for dim in shapes[name].dim), (path, name)


logging.disable(logging.WARNING)
# The tool starts again whenever it has merged two sizes, and would simplify the same expressions each time.
sympy.simplify = functools.cache(sympy.simplify)
# Where the tool fails, it leaves a file in the current folder.
with tempfile.TemporaryDirectory() as folder, chdir(folder):
    for path in sys.argv[1:]:
        check(path)
        print(path, "passes")
