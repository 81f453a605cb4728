"""Runs the LSTM of the nmtx run --model in PyTorch: a batched beam search in dynamic int8, or training in float32."""

import json
from pathlib import Path

import peer
import torch
from safetensors import safe_open
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence
from updates import Pair, pad, time_updates

CONTROLS = ["<pad>", "<unk>", "<s>", "</s>"]
PAD, UNKNOWN, START, END = range(4)
IMPOSSIBLE = -1e9


class Seq2Seq(nn.Module):
    """A decoder's state is a list of [rows, dim]: h and c of each layer, and then the attentional vector."""

    def __init__(self, weights: dict[str, Tensor], layers: int, dropout: float) -> None:
        super().__init__()
        words, dim = weights["output.weight"].shape
        self.source_table = nn.Embedding.from_pretrained(weights["encoder.embedding"], freeze=False)
        self.target_table = nn.Embedding.from_pretrained(weights["decoder.embedding"], freeze=False)
        self.encoder = nn.LSTM(dim, dim // 2, layers, batch_first=True, bidirectional=True, dropout=dropout)
        self.decoder = nn.ModuleList(nn.LSTMCell(dim if layer else 2 * dim, dim) for layer in range(layers))
        self.combine, self.output, self.dropout = nn.Linear(2 * dim, dim), nn.Linear(dim, words), nn.Dropout(dropout)

        def fill_lstm(module: nn.Module, suffix: str, name: str, size: int) -> None:
            weight, bias = weights[f"{name}.weight"], weights[f"{name}.bias"][0]
            parts = {
                "weight_ih": weight[:, :-size],
                "weight_hh": weight[:, -size:],
                "bias_ih": bias,
                "bias_hh": 0 * bias,
            }
            module.load_state_dict({part + suffix: value for part, value in parts.items()}, strict=False)

        for layer in range(layers):
            fill_lstm(self.encoder, f"_l{layer}", f"encoder.{layer}.forward", dim // 2)
            fill_lstm(self.encoder, f"_l{layer}_reverse", f"encoder.{layer}.backward", dim // 2)
            fill_lstm(self.decoder[layer], "", f"decoder.{layer}", dim)
        for name, dense in (("combine", self.combine), ("output", self.output)):
            dense.load_state_dict({"weight": weights[f"{name}.weight"], "bias": weights[f"{name}.bias"][0]})

    def encode(self, source: Tensor) -> tuple[Tensor, Tensor, list[Tensor]]:
        """Returns the source vectors [sentences, length, dim], their mask and the first state."""
        embedded = self.dropout(self.source_table(source))
        packed = pack_padded_sequence(embedded, (source != PAD).sum(1), batch_first=True, enforce_sorted=False)
        vectors, last = self.encoder(packed)
        state = [torch.cat(list(both[2 * i : 2 * i + 2]), 1) for i in range(len(self.decoder)) for both in last]
        mask = torch.where(source == PAD, IMPOSSIBLE, 0.0).unsqueeze(1)
        return pad_packed_sequence(vectors, batch_first=True)[0], mask, [*state, torch.zeros_like(state[0])]

    def step(self, embedded: Tensor, state: list[Tensor], vectors: Tensor, mask: Tensor) -> list[Tensor]:
        """Every sentence has the same number of rows, which share its source vectors."""
        x = torch.cat([embedded, state[-1]], 1)
        following = []
        for layer, cell in enumerate(self.decoder):
            x, c = cell(self.dropout(x) if layer else x, (state[2 * layer], state[2 * layer + 1]))
            following += [x, c]
        scores = torch.baddbmm(mask, x.unflatten(0, (len(vectors), -1)), vectors.transpose(1, 2))
        context = torch.bmm(scores.softmax(2), vectors).flatten(0, 1)
        return [*following, self.dropout(self.combine(torch.cat([context, x], 1)).tanh())]

    def loss(self, batch: list[Pair]) -> Tensor:
        vectors, mask, state = self.encode(pad([source for source, _ in batch]))
        references = pad([target for _, target in batch])
        inputs = self.dropout(self.target_table(pad([[START, *target[:-1]] for _, target in batch])))
        attentional = []
        for embedded in inputs.unbind(1):
            state = self.step(embedded, state, vectors, mask)
            attentional.append(state[-1])
        counted = references != PAD
        return nn.functional.cross_entropy(self.output(torch.stack(attentional, 1)[counted]), references[counted])

    @torch.inference_mode()
    def search(self, sources: list[list[int]], beam: int) -> list[list[int]]:
        """Returns the hypotheses with the best log-probability per token. A sentence leaves once its beam has ended."""
        vectors, mask, state = self.encode(pad(sources))
        results: dict[int, list[int]] = {}
        numbers = torch.arange(len(sources))
        limits = torch.tensor([2 * len(source) + 10 for source in sources])
        scores = torch.zeros(len(sources), 1)  # [sentences, slots]: one slot at first, and then beam
        tokens = torch.full((len(sources), 1, 1), START)  # [sentences, slots, steps]
        while len(numbers):
            last = tokens[:, :, -1].flatten()
            state = self.step(self.target_table(last), state, vectors, mask)
            logits = self.output(state[-1])
            logits[:, [PAD, START] if tokens.shape[2] > 1 else [PAD, START, END]] = IMPOSSIBLE
            gains, words = logits.log_softmax(1).topk(beam)
            ended = (last == END).unsqueeze(1)  # such a hypothesis repeats </s>, at no cost
            gains = torch.where(ended, torch.tensor([0.0] + [IMPOSSIBLE] * (beam - 1)), gains)
            words = words.masked_fill(ended, END)
            slots = scores.shape[1]
            scores, chosen = (gains + scores.view(-1, 1)).view(len(numbers), -1).topk(beam)
            parents = chosen // beam + slots * torch.arange(len(numbers)).unsqueeze(1)
            words = words.view(len(numbers), -1).gather(1, chosen)
            tokens = torch.cat([tokens.flatten(0, 1)[parents], words.unsqueeze(2)], 2)
            done = (words == END).all(1) | (limits[numbers] < tokens.shape[2])
            if done.any():
                winners = (scores[done] / (tokens[done] != END).sum(2)).argmax(1)
                for number, beams, winner in zip(numbers[done].tolist(), tokens[done], winners, strict=True):
                    results[number] = [word for word in beams[winner, 1:].tolist() if word != END]
                numbers, vectors, mask, scores, tokens, parents = (
                    tensor[~done] for tensor in (numbers, vectors, mask, scores, tokens, parents)
                )
            state = [part[parents.flatten()] for part in state]
        return [results[number] for number in range(len(sources))]


def numbered(lines: list[str], vocabulary: dict[str, int]) -> list[list[int]]:
    return [[vocabulary.get(word, UNKNOWN) for word in line.split()] for line in lines]


def main() -> None:
    flags = peer.parser(__doc__).parse_args()
    with safe_open(Path(flags.model) / "best.safetensors", "pt") as file:
        header = json.loads(file.metadata()["run"])
        weights = {name: file.get_tensor(name) for name in file.keys()}
    model = Seq2Seq(weights, header["settings"]["layers"], header["settings"]["dropout"])
    target_words = CONTROLS + header["tgt_words"]
    source_ids, target_ids = (
        {w: i for i, w in enumerate(CONTROLS + header[key])} for key in ("src_words", "tgt_words")
    )
    torch.set_num_threads(flags.threads)
    if flags.command == "train":
        sources = numbered(peer.read_lines(flags.input), source_ids)
        targets = [[*ids, END] for ids in numbered(peer.read_lines(flags.target), target_ids)]
        time_updates(model, model.loss, list(zip(sources, targets, strict=True)), flags.batch, flags.steps)
        return

    def load() -> peer.Translate:
        quantized = torch.ao.quantization.quantize_dynamic(model.eval(), {nn.Linear, nn.LSTM, nn.LSTMCell})

        def translate(lines: list[str]) -> list[str]:
            sources = numbered(lines, source_ids)
            by_length = sorted(range(len(lines)), key=lambda number: len(sources[number]))
            translations = {}
            for first in range(0, len(lines), flags.batch):
                batch = by_length[first : first + flags.batch]
                for number, ids in zip(batch, quantized.search([sources[n] for n in batch], flags.beam), strict=True):
                    translations[number] = " ".join(target_words[i] for i in ids)
            return [translations[number] for number in range(len(lines))]

        return translate

    peer.time_translation(flags, load)


if __name__ == "__main__":
    main()
