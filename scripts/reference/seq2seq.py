"""The attentional encoder-decoder and the losses of arXiv 1807.11219, in PyTorch, to test nmtx's against.

It is written to be checked by eye: one sentence at a time, so no padding and no masks, and no dropout.
Equation numbers are the paper's, and the weights have the names that they have in nmtx's checkpoints.
"""

import torch
from torch import Tensor
from torch.nn import functional

# The ids of the control tokens that are used here.
UNKNOWN, START, END = 1, 2, 3

# An LSTM's hidden vector and its cell.
State = tuple[Tensor, Tensor]


class Seq2Seq:
    """A model whose weights are [outputs, inputs], whose biases are [1, outputs], and whose tables are [ids, dim]."""

    def __init__(self, weights: dict[str, Tensor], layers: int) -> None:
        self.weights = weights
        self.layers = layers
        self.vocabulary_size, self.dim = weights["decoder.embedding"].shape

    def linear(self, name: str, *inputs: Tensor) -> Tensor:
        """Applies a layer to its inputs, laid end to end."""
        return self.weights[f"{name}.weight"] @ torch.cat(inputs) + self.weights[f"{name}.bias"][0]

    def lstm_step(self, name: str, x: Tensor, state: State) -> State:
        hidden, cell = state
        input_gate, forget_gate, candidate, output_gate = self.linear(name, x, hidden).chunk(4)
        cell = forget_gate.sigmoid() * cell + input_gate.sigmoid() * candidate.tanh()
        return output_gate.sigmoid() * cell.tanh(), cell

    def read(self, name: str, xs: Tensor) -> tuple[Tensor, State]:
        """Runs one direction of an encoder layer over xs. Returns [tokens, dim / 2] and the last state."""
        zeros = xs.new_zeros(self.dim // 2)
        state = (zeros, zeros)
        outputs = []
        for x in xs:
            state = self.lstm_step(name, x, state)
            outputs.append(state[0])
        return torch.stack(outputs), state

    def encode(self, source: list[int]) -> tuple[Tensor, list[State]]:
        """Returns the source vectors (eq. 3-4), [tokens, dim], and the state in which each layer ended."""
        xs = self.weights["encoder.embedding"][source]
        states = []
        for layer in range(self.layers):
            forward, (forward_hidden, forward_cell) = self.read(f"encoder.{layer}.forward", xs)
            backward, (backward_hidden, backward_cell) = self.read(f"encoder.{layer}.backward", xs.flip(0))
            xs = torch.cat([forward, backward.flip(0)], dim=1)
            states.append((torch.cat([forward_hidden, backward_hidden]), torch.cat([forward_cell, backward_cell])))
        return xs, states

    def logits(self, source: list[int], inputs: list[int]) -> Tensor:
        """Returns the logits (eq. 5) after each token that the decoder reads: [inputs, vocabulary]."""
        memory, states = self.encode(source)
        attentional = memory.new_zeros(self.dim)
        rows = []
        for token in inputs:
            x = torch.cat([self.weights["decoder.embedding"][token], attentional])  # input feeding, eq. 7
            for layer in range(self.layers):
                states[layer] = self.lstm_step(f"decoder.{layer}", x, states[layer])
                x = states[layer][0]
            context = (memory @ x).softmax(dim=0) @ memory  # eq. 8-10
            attentional = self.linear("combine", context, x).tanh()  # eq. 6
            rows.append(self.linear("output", attentional))
        return torch.stack(rows)

    def known(self, ids: list[int]) -> list[int]:
        """Replaces the target ids that lie outside the vocabulary."""
        return [token if token < self.vocabulary_size else UNKNOWN for token in ids]


def cross_entropy(logits: Tensor, references: list[int], smoothing: float) -> Tensor:
    """Eq. 11, summed over the positions. The references lie inside the vocabulary."""
    return functional.cross_entropy(logits, torch.tensor(references), reduction="sum", label_smoothing=smoothing)


def embedding_loss(logits: Tensor, references: list[int], vectors: Tensor) -> Tensor:
    """Eq. 12-13, summed over the positions. vectors has a row for every target token, the vocabulary first.

    The paper gives <unk> no place. nmtx makes it as far from each reference as the farthest token is.
    """
    vocabulary = vectors[: logits.shape[1]]
    distances = (vectors[references].unsqueeze(1) - vocabulary).norm(dim=2)  # [positions, vocabulary]
    distances[:, UNKNOWN] = distances.max(dim=1).values
    return (logits.softmax(dim=1) * distances).sum()
