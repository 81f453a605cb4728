"""Fine-tunes all the weights of a T5 model in transformers, in float32."""

import peer
from peer_ctranslate2 import PREFIX
from torch import Tensor
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer
from updates import Pair, pad, time_updates

IGNORED = -100  # the label that the loss skips


def main() -> None:
    flags = peer.parser(__doc__).parse_args()
    tokenizer = AutoTokenizer.from_pretrained(flags.model)
    model = AutoModelForSeq2SeqLM.from_pretrained(flags.model)
    sources = tokenizer([PREFIX + line for line in peer.read_lines(flags.input)]).input_ids
    targets = tokenizer(peer.read_lines(flags.target)).input_ids

    def loss(batch: list[Pair]) -> Tensor:
        source = pad([source for source, _ in batch])
        labels = pad([target for _, target in batch], IGNORED)
        return model(input_ids=source, attention_mask=source > 0, labels=labels, use_cache=False).loss

    time_updates(model, loss, list(zip(sources, targets, strict=True)), flags.batch, flags.steps)


if __name__ == "__main__":
    main()
