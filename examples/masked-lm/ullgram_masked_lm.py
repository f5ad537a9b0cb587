"""An ullgram plugin: link weights from the attention of a pretrained masked language model."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ullgram.corpus.arrays import Corpus, Parses
from ullgram.errors import UllgramError
from ullgram.learn.options import Positive
from ullgram.learn.published.spanning import SpanningSettings, parse_by_weights

SORTED_TOGETHER = 2048  # sentences; a batch of like lengths needs little padding
BATCH = 32


@dataclass(frozen=True)
class MaskedLmSettings(SpanningSettings):
    model: str = "distilbert/distilbert-base-uncased"  # a name on Hugging Face, or a folder
    layers: Positive = 3  # the lowest; the others are not run


def masked_lm_parses(corpus: Corpus, settings: MaskedLmSettings) -> Parses:
    """Spanning trees by the attention that a masked language model pays between words."""
    return parse_by_weights(corpus, _weights(corpus, *_load(settings)), settings)


def word_weights(attention: np.ndarray, word_of_piece: list[int | None], size: int) -> np.ndarray:
    """Attention between word pieces as link weights between the wall and `size` words.

    A word receives what all its pieces do, and gives their mean. The wall links to no word, nor
    does a word that the model had no room for.
    """
    pieces = np.zeros((size + 1, len(word_of_piece)), np.float32)
    for piece, word in enumerate(word_of_piece):
        if word is not None:
            pieces[word + 1, piece] = 1
    counts = pieces.sum(axis=1, keepdims=True)
    given = pieces @ attention @ pieces.T / np.maximum(counts, 1)
    return np.where(counts * counts.T > 0, given + given.T, -np.inf)


def _load(settings: MaskedLmSettings) -> tuple[Any, Any]:
    try:
        import torch  # noqa: F401
        from transformers import AutoConfig, AutoModel, AutoTokenizer, logging
    except ImportError:
        raise UllgramError("masked-lm needs a model: install ullgram-masked-lm[model]") from None
    logging.set_verbosity_error()  # it would list the weights of the layers that are left out
    try:
        config = AutoConfig.from_pretrained(settings.model)
        config.num_hidden_layers = min(settings.layers, config.num_hidden_layers)
        model = AutoModel.from_pretrained(
            settings.model, config=config, attn_implementation="eager"
        )
        return AutoTokenizer.from_pretrained(settings.model, add_prefix_space=True), model.eval()
    except (OSError, ValueError) as error:
        raise UllgramError(f"cannot load the model {settings.model}: {error}") from None


def _weights(corpus: Corpus, tokenizer: Any, model: Any) -> Iterator[np.ndarray]:
    import torch

    lengths = corpus.lengths
    for start in range(0, len(corpus), SORTED_TOGETHER):
        by_length = start + np.argsort(lengths[start : start + SORTED_TOGETHER], kind="stable")
        found = {}
        for first in range(0, len(by_length), BATCH):
            numbers = by_length[first : first + BATCH]
            encoded = tokenizer(
                [corpus.sentence(number) for number in numbers],
                is_split_into_words=True,
                padding=True,
                truncation=True,
                return_tensors="pt",
            )
            with torch.inference_mode():
                layers = model(**encoded, output_attentions=True).attentions
            attention = sum(layer.sum(dim=1) for layer in layers).numpy()
            for row, number in enumerate(numbers):
                found[number] = word_weights(attention[row], encoded.word_ids(row), lengths[number])
        yield from (found[number] for number in sorted(found))
