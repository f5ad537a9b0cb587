"""The prior's network in PyTorch, fitted as a conditional random field over projective trees."""

from collections import defaultdict
from collections.abc import Iterator
from typing import get_args

import numpy as np
import torch
from torch import nn

from examples import TAGS, Examples
from ullgram.learn.parsers.prior.network import Convention, Layer, Network, Recurrent, as_weights
from ullgram.learn.parsers.prior.pairs import PAIR_TRAITS, pair_traits
from ullgram.learn.parsers.prior.traits import TRAITS
from ullgram.learn.parsers.valence.posteriors import Choices, Model, posteriors

LONGEST = 40  # words in a sentence to fit to
CONVENTIONS = len(get_args(Convention))
STEPS = 3000  # more fit the treebanks better, and new languages no better
BATCH = 600  # words
LEARNING_RATE = 4e-3
WARM_STEPS = 100
DECAY = 0.3
STATE = 64  # of each way of an LSTM
LAYERS = 2
PAIR_WIDTH = 96
TEXT_WEIGHT = 2.0  # of trees that were measured in raw text
SIZE_POWER = 0.3  # a treebank weighs as this power of its size
# There are few languages to learn from, so each sentence's traits are blurred.
NOISE = 0.2
VIEW_DROPOUT = 0.2
MEAN_DROPOUT = 0.1
STATE_DROPOUT = 0.1


class Scorer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        width = 2 * STATE
        self.first, self.second = nn.Linear(TRAITS, 2 * width), nn.Linear(2 * width, width)
        # Only fitting has these: a mirrored or made-up language need not pass for a real one.
        self.artifice = nn.Linear(2, width, bias=False)
        layers = (nn.LSTM(width, STATE, bidirectional=True) for _ in range(LAYERS))
        self.recurrent = nn.ModuleList(layers)
        self.ends = nn.Linear(width, 2 * PAIR_WIDTH)
        self.pair = nn.Linear(PAIR_TRAITS, PAIR_WIDTH, bias=False)
        self.link = nn.Linear(PAIR_WIDTH, 2 * CONVENTIONS, bias=False)
        self.word = nn.Linear(width, 3 * CONVENTIONS)
        # Guessing parts of speech on the way helps to find the links.
        self.early_tag, self.tag = nn.Linear(width, len(TAGS)), nn.Linear(width, len(TAGS))

    def forward(self, traits, pairs, artifice):
        """Scores [convention, run, head, dependent] and [convention, run, token, side]; tags."""
        runs, length = traits.shape[:2]
        early = self.second(self.first(traits).relu()).relu()
        states = (early + self.artifice(artifice)[:, None]).transpose(0, 1)
        for layer in self.recurrent:
            kept = kept_at_random(STATE_DROPOUT * self.training, *states.shape[1:])
            states = layer(states * kept.to(states.dtype))[0] + states
        states = states.transpose(0, 1)
        left, right = torch.triu_indices(length, length, 1)
        # A product with this table sums the two ends, and is far quicker to differentiate.
        chosen = torch.eye(2 * length)[2 * left] + torch.eye(2 * length)[2 * right + 1]
        ends = self.ends(states).reshape(runs, 2 * length, -1)
        hidden = torch.baddbmm(self.pair(pairs), chosen.expand(runs, -1, -1), ends).relu()
        scores = self.link(hidden).float().reshape(runs, -1, CONVENTIONS, 2).permute(3, 2, 0, 1)
        of_words = self.word(states).float().reshape(runs, length, CONVENTIONS, 3).movedim(2, 0)
        links = torch.zeros(CONVENTIONS, runs, length + 1, length + 1)
        links[:, :, left + 1, right + 1], links[:, :, right + 1, left + 1] = scores[0], scores[1]
        links[:, :, 0, 1:] = of_words[..., 2]
        childless = nn.functional.pad(of_words[..., :2], (0, 0, 1, 0))
        return links, childless, (self.early_tag(early), self.tag(states))

    def network(self) -> Network:
        """The same function, in the form that ullgram reads."""

        def table(weights: torch.Tensor) -> np.ndarray:
            return np.ascontiguousarray(weights.detach().numpy(), np.float16)

        def dense(layer: nn.Linear) -> Layer:
            return Layer(table(layer.weight.T), table(layer.bias))

        def gates(weights: torch.Tensor) -> np.ndarray:
            entering, keeping, content, leaving = weights.t().chunk(4, -1)
            return table(torch.cat([entering / 2, keeping / 2, leaving / 2, content], -1))

        def way(entry, loop, bias, other_bias) -> Recurrent:
            return Recurrent(Layer(gates(entry), gates(bias + other_bias)), gates(loop))

        return Network(
            [dense(self.first), dense(self.second)],
            *([way(*layer.all_weights[side]) for layer in self.recurrent] for side in range(2)),
            dense(self.ends),
            table(self.pair.weight.T),
            table(self.link.weight.reshape(CONVENTIONS, 2, -1)),
            dense(self.word),
        )


def kept_at_random(dropout: float, *shape: int) -> torch.Tensor:
    return (torch.rand(shape) >= dropout) / (1 - dropout)


def blur(traits: torch.Tensor, views: int, means: int) -> None:
    """The same for a whole sentence, as another language or corpus would be."""
    runs = len(traits)
    traits += NOISE * torch.randn(runs, 1, TRAITS)
    kept = kept_at_random(VIEW_DROPOUT, runs, views, 1) * kept_at_random(
        MEAN_DROPOUT, runs, 1, means
    )
    traits[..., -views * means :] *= kept.reshape(runs, 1, -1)


def expected(links: np.ndarray, childless: np.ndarray) -> Choices:
    tags, guide = np.zeros(links.shape[:2], np.uint16), as_weights(Choices(links, childless))
    return posteriors(tags, guide, Model.filled(1, 1), Model.filled(1, 0))


def observed(heads: np.ndarray) -> Choices:
    runs, length = heads.shape
    links = np.zeros((runs, length + 1, length + 1), np.float32)
    links[np.arange(runs)[:, None], heads, np.arange(1, length + 1)] = 1
    dependents = np.stack([np.tril(links).sum(axis=2), np.triu(links).sum(axis=2)], axis=2)
    return Choices(links, (dependents == 0).astype(np.float32))


def batches(languages: list[Examples], steps: int, seed: int) -> Iterator[tuple[np.ndarray, ...]]:
    """Sentences of one length, from many languages."""
    random, runs = np.random.default_rng(seed), defaultdict(list)
    for examples in languages:
        lengths = np.diff(examples.starts)
        weight = (TEXT_WEIGHT if examples.with_text else 1) * lengths.sum() ** (SIZE_POWER - 1)
        for length in np.unique(lengths[(lengths > 1) & (lengths <= LONGEST)]).tolist():
            firsts = examples.starts[:-1][lengths == length]
            runs[length].append((examples, firsts, weight * len(firsts)))
    chances = {length: np.array([run[2] for run in found]) for length, found in runs.items()}
    shares = np.array([length * chances[length].sum() for length in runs])
    for length in random.choice(list(runs), steps, p=shares / shares.sum()).tolist():
        rows, chance = [], chances[length] / chances[length].sum()
        for number in random.choice(len(chance), BATCH // length, p=chance):
            examples, firsts, _ = runs[length][number]
            first = firsts[random.integers(len(firsts))]
            words = np.arange(first, first + length)
            pairs = pair_traits(words[None], examples.traits.pairing)[0]
            artifice = np.array([examples.mirrored, examples.made_up], np.float32)
            traits, answers = examples.traits.of(words), (examples.heads, examples.tags)
            rows.append((traits, pairs, artifice, *(answer[words] for answer in answers)))
        yield tuple(map(np.stack, zip(*rows, strict=True)))


def fit(languages: list[Examples], steps: int, seed: int) -> Scorer:
    torch.manual_seed(seed)
    scorer = Scorer()
    views = languages[0].traits.views
    optimiser = torch.optim.AdamW(
        scorer.parameters(), LEARNING_RATE, (0.9, 0.98), weight_decay=DECAY, fused=True
    )
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / WARM_STEPS, 1 - step / steps)
    )
    for *inputs, heads, tags in batches(languages, steps, seed):
        traits, pairs, artifice = map(torch.from_numpy, inputs)
        blur(traits, len(views), views[0][1].shape[1])
        with torch.autocast("cpu", torch.bfloat16):
            links, childless, guesses = scorer(traits, pairs, artifice)
        scores = links.flatten(0, 1), childless.flatten(0, 1)
        wanted = observed(np.concatenate(heads.transpose(2, 0, 1)))
        found = expected(*(score.detach().numpy() for score in scores))
        # This has the gradient of the trees' negative log likelihood.
        loss = sum(
            (score * torch.from_numpy(has - wants)).sum()
            for score, has, wants in zip(scores, found, wanted, strict=True)
        )
        answers = torch.from_numpy(tags).long().ravel()
        for guess in guesses:
            errors = nn.functional.cross_entropy(guess.flatten(0, 1).float(), answers)
            loss = loss + errors * len(answers)
        optimiser.zero_grad()
        (loss / len(answers)).backward()
        nn.utils.clip_grad_norm_(scorer.parameters(), 2.0, foreach=True)
        optimiser.step()
        schedule.step()
    return scorer.eval()
