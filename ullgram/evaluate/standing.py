"""Which dictionary is best over all corpora, by how much, and whether that could be chance."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from ullgram.evaluate.evaluation import Evaluation
from ullgram.evaluate.scores import CorpusScore
from ullgram.evaluate.statistics import CONFIDENCE, Counts, PairedTest, paired_test, pooled
from ullgram.tables import Cell, Chance, Table, counted, show


@dataclass
class Standing:
    """On the sentences that every dictionary scored, so that none gains by skipping hard ones."""

    evaluations: Sequence[Evaluation]

    @cached_property
    def shared(self) -> list[list[CorpusScore]]:
        """For each dictionary and corpus, the score on those sentences, named for the former."""
        by_corpus = zip(*(each.corpora for each in self.evaluations), strict=True)
        tallies = [Counter(s.index for score in its for s in score.scored) for its in by_corpus]
        size = len(self.evaluations)
        return [
            [
                replace(
                    score, name=each.name, scored=[s for s in score.scored if n[s.index] == size]
                )
                for score, n in zip(each.corpora, tallies, strict=True)
            ]
            for each in self.evaluations
        ]

    @cached_property
    def ranked(self) -> list[CorpusScore]:
        """Each dictionary's score over all corpora, best first; none if they share no link."""
        scores = [joined(its[0].name, its) for its in self.shared]
        return sorted(scores, key=lambda score: -score.f1) if scores[0].counts.expected else []

    @cached_property
    def tests(self) -> dict[str, PairedTest]:
        """The best dictionary's lead over each other."""
        counts = {score.name: [each.counts for each in score.scored] for score in self.ranked}
        return {
            other.name: paired_test(
                counts[other.name], counts[best.name], best.settings.resamples, best.settings.seed
            )
            for best in self.ranked[:1]
            for other in self.ranked[1:]
        }

    @cached_property
    def wins(self) -> Counter[str]:
        wins = Counter[str]()
        for scores in zip(*self.shared, strict=True):
            best = max(score.f1 for score in scores)
            wins.update(score.name for score in scores if score.scored and score.f1 == best)
        return wins

    def conclusion(self) -> list[str]:
        """A headline, and the sentences that bear it out."""
        if not self.ranked:
            return ["There is no winner", "No sentence was scored for every dictionary."]
        best, corpora = self.ranked[0], self.evaluations[0].corpora
        where = corpora[0].name if len(corpora) == 1 else f"{len(corpora)} corpora"
        lines = [f"{best.name} has F1 {show(best.f1)}"]
        basis = f"On {counted(len(best.scored), 'sentence')} of {where}"
        if not self.tests:
            low, high = map(show, best.intervals["f1"])
            lines.append(f"{basis}. With other such sentences it could be {low} to {high}.")
        else:
            second = self.ranked[1]
            test = self.tests[second.name]
            is_clear = test.p_value < 1 - CONFIDENCE
            lines[0] = (
                f"{best.name} is best, with F1 {show(best.f1)}"
                if is_clear
                else f"No clear winner between {best.name} and {second.name}"
            )
            chance = show(Chance(test.p_value))
            lines.append(
                f"{basis}, {best.name} {'leads' if test.difference else 'is level with'} "
                f"{second.name}{f' by {show(test.difference)}' * bool(test.difference)} "
                f"(p {chance.replace('<', '< ') if '<' in chance else f'= {chance}'})."
                + " That could be chance."
                * (bool(test.difference) and not is_clear)
            )
        baseline = best.baselines["adjacent"].f1
        beaten = [score.name for score in self.ranked if score.f1 <= baseline]
        verdict = ""
        if len(beaten) == len(self.ranked):
            verdict = ", and no dictionary here beats that" if self.tests else ", which is no worse"
        elif beaten:
            verdict = (
                f", and {beaten[0]} does not beat that"
                if len(beaten) == 1
                else (f", and {len(beaten)} of the dictionaries do not beat that")
            )
        lines.append(f"Linking each word to the next scores {show(baseline)}{verdict}.")
        if left_out := sum(score.sentences for score in corpora) - len(best.scored):
            lines.append(f"This leaves out {counted(left_out, 'skipped sentence')}.")
        return lines

    def table(self) -> Table:
        optional = ["Behind", "p", "Best on", "Built-in"]
        columns = ["Dictionary", "F1", *optional[:2], "95% interval", "P", "R", *optional[2:]]
        table = Table("Over all corpora", [*columns, "Failed", "Null-linked"], optional=optional)
        has_contest = bool(self.tests) and len(self.shared[0]) > 1
        for score in self.ranked:
            test = self.tests.get(score.name)
            row: list[Cell] = [score.name, score.f1]
            row += [test.difference, Chance(test.p_value)] if test else [None, None]
            row += [score.intervals["f1"], score.precision, score.recall]
            row += [self.wins[score.name] if has_contest else None, self._builtin_f1(score.name)]
            table.rows.append([*row, score.failed, score.outcomes["null-linked"]])
        return table

    def _builtin_f1(self, name: str) -> float | None:
        """None unless the built-in parser scored all the same sentences."""
        [scores] = (its for its in self.shared if its[0].name == name)
        counts = list[Counts]()
        for score in scores:
            beside = {s.index: s.counts for s in score.builtin.scored} if score.builtin else {}
            if any(each.index not in beside for each in score.scored):
                return None
            counts += (beside[each.index] for each in score.scored)
        return pooled(counts).f1

    def as_json(self) -> list[dict[str, Any]]:
        return [
            {"name": score.name, "sentences": len(score.scored), **score.counts.as_json()}
            | {"interval": score.intervals["f1"], "adjacent_f1": score.baselines["adjacent"].f1}
            | {"behind": test and test.difference, "p_value": test and test.p_value}
            for score in self.ranked
            for test in [self.tests.get(score.name)]
        ]


def joined(name: str, scores: Sequence[CorpusScore]) -> CorpusScore:
    """Several corpora as one, for pooled figures."""
    return CorpusScore(name, scores[0].settings, [s for score in scores for s in score.scored])
