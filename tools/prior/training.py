"""The prior's network in PyTorch, fitted as a conditional random field over projective trees."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from examples import TAGS, Examples
from torch import nn

from ullgram.learn.parsers.prior.network import Layer, Network, Recurrent, as_weights
from ullgram.learn.parsers.prior.pairs import PAIR_TRAITS, pair_traits
from ullgram.learn.parsers.prior.traits import TRAITS
from ullgram.learn.parsers.valence.posteriors import Choices, Model, posteriors

LONGEST = 40  # words in a sentence to fit to
CONVENTIONS = 5


@dataclass(frozen=True)
class Recipe:
    steps: int = 3000
    batch: int = 600  # words
    rate: float = 4e-3
    decay: float = 0.1
    width: int = 128
    state: int = 64
    layers: int = 2
    pair_width: int = 96
    dropout: float = 0.1
    noise: float = 0.15
    tag_weight: float = 0.5
    text_weight: float = 2.0  # of trees with raw text around them
    made_up_weight: float = 1.0
    flags: float = 1.0
    seed: int = 0
    view_drop: float = 0.0
    lean: float = 1.0
    unit_drop: float = 0.0


class Scorer(nn.Module):
    def __init__(self, traits: int, recipe: Recipe) -> None:
        super().__init__()
        self.recipe, states = recipe, 2 * recipe.state
        self.first = nn.Linear(traits, 2 * recipe.width)
        self.second = nn.Linear(2 * recipe.width, recipe.width)
        # Only fitting has these: a mirrored or made-up language need not pass for a real one.
        self.artifice = nn.Linear(2, recipe.width, bias=False)
        sizes = [recipe.width] + [states] * (recipe.layers - 1)
        self.recurrent = nn.ModuleList(nn.LSTM(n, recipe.state, bidirectional=True) for n in sizes)
        self.ends = nn.Linear(states, 2 * recipe.pair_width)
        self.pair = nn.Linear(PAIR_TRAITS, recipe.pair_width, bias=False)
        self.link = nn.Linear(recipe.pair_width, 2 * CONVENTIONS, bias=False)
        self.word = nn.Linear(states, 3 * CONVENTIONS)
        self.early_tag, self.tag = nn.Linear(recipe.width, len(TAGS)), nn.Linear(states, len(TAGS))

    def forward(self, traits, pairs, artifice):
        """Scores [convention, run, head, dependent] and [convention, run, token, side]; tags."""
        runs, length = traits.shape[:2]
        keep = torch.ones(runs, 1, traits.shape[2])
        keep[..., :4] = self.recipe.lean
        if self.training:
            size = 55
            keep[..., -4 * size :] = ((torch.rand(runs, 1, 4) > self.recipe.view_drop) / (1 - self.recipe.view_drop)).repeat_interleave(size, 2)
            keep[..., -4 * size :] *= ((torch.rand(runs, 1, size) > self.recipe.unit_drop) / (1 - self.recipe.unit_drop)).repeat(1, 1, 4)
        traits = traits * keep
        early = self.second(self.first(traits).relu()).relu()
        states = (early + self.artifice(artifice)[:, None]).transpose(0, 1)
        for layer in self.recurrent:
            states = layer(self._dropped(states))[0] + states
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

    def _dropped(self, values):
        if not self.training or not self.recipe.dropout:
            return values
        kept = torch.rand(values.shape[1:]) > self.recipe.dropout
        return values * (kept / (1 - self.recipe.dropout)).to(values.dtype)


def expected(links: np.ndarray, childless: np.ndarray) -> Choices:
    tags, guide = np.zeros(links.shape[:2], np.uint16), as_weights(Choices(links, childless))
    return posteriors(tags, guide, Model.filled(1, 1), Model.filled(1, 0))


def observed(heads: np.ndarray) -> Choices:
    runs, length = heads.shape
    links = np.zeros((runs, length + 1, length + 1), np.float32)
    links[np.arange(runs)[:, None], heads, np.arange(1, length + 1)] = 1
    dependents = np.stack([np.tril(links).sum(axis=2), np.triu(links).sum(axis=2)], axis=2)
    return Choices(links, (dependents == 0).astype(np.float32))


def batches(languages: list[list[Examples]], recipe: Recipe) -> Iterator[tuple[np.ndarray, ...]]:
    """Sentences of one length, from many languages. A larger treebank counts only a little more."""
    random, runs = np.random.default_rng(recipe.seed), defaultdict(list)
    for examples in (examples for language in languages for examples in language):
        lengths = np.diff(examples.starts)
        weight = recipe.text_weight if examples.with_text else 1.0
        weight *= recipe.made_up_weight if examples.made_up else 1.0
        for length in np.unique(lengths[(lengths > 1) & (lengths <= LONGEST)]).tolist():
            firsts = examples.starts[:-1][lengths == length]
            runs[length].append((examples, firsts, weight * len(firsts) / lengths.sum() ** 0.7))
    chances = {length: np.array([run[2] for run in found]) for length, found in runs.items()}
    shares = np.array([length * chances[length].sum() for length in runs])
    for length in random.choice(list(runs), recipe.steps, p=shares / shares.sum()).tolist():
        rows, chance = [], chances[length] / chances[length].sum()
        for number in random.choice(len(chance), recipe.batch // length, p=chance):
            examples, firsts, _ = runs[length][number]
            first = firsts[random.integers(len(firsts))]
            words = np.arange(first, first + length)
            pairs = pair_traits(words[None], examples.traits.pairing)[0]
            artifice = np.array([examples.mirrored, examples.made_up], np.float32) * recipe.flags
            traits, answers = examples.traits.of(words), (examples.heads, examples.tags)
            rows.append((traits, pairs, artifice, *(answer[words] for answer in answers)))
        yield tuple(map(np.stack, zip(*rows, strict=True)))


def fit(languages: list[list[Examples]], recipe: Recipe) -> Scorer:
    torch.manual_seed(recipe.seed)
    scorer = Scorer(TRAITS, recipe)
    optimiser = torch.optim.AdamW(
        scorer.parameters(), recipe.rate, (0.9, 0.98), weight_decay=recipe.decay, fused=True
    )
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / 100, 1 - step / recipe.steps)
    )
    for *inputs, heads, tags in batches(languages, recipe):
        traits, pairs, artifice = map(torch.from_numpy, inputs)
        # The same shift for a whole sentence, as another language or corpus would bring.
        traits += recipe.noise * torch.randn(len(traits), 1, traits.shape[2])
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
            loss = loss + recipe.tag_weight * errors * len(answers)
        optimiser.zero_grad()
        (loss / len(answers)).backward()
        nn.utils.clip_grad_norm_(scorer.parameters(), 2.0, foreach=True)
        optimiser.step()
        schedule.step()
    return scorer.eval()
