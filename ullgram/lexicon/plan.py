"""Runs the compiler's passes, up to where the two back ends part."""

from dataclasses import dataclass

from ullgram.errors import UllgramError
from ullgram.grammar.model import Grammar
from ullgram.lexicon.costs import SenseCosts, set_costs
from ullgram.lexicon.links import assign_links, merge_alike
from ullgram.lexicon.model import Lexicon
from ullgram.lexicon.pruning import drop_unlinkable, prune
from ullgram.lexicon.settings import CompileSettings
from ullgram.lexicon.summary import Summary
from ullgram.lexicon.unknown import Guesses, choose_guesses
from ullgram.lexicon.vocabulary import Vocabulary, gather_vocabulary


@dataclass
class Plan:
    lexicon: Lexicon
    vocabulary: Vocabulary
    guesses: Guesses
    summary: Summary


def make_plan(grammar: Grammar, settings: CompileSettings, summary: Summary) -> Plan:
    lexicon = assign_links(grammar, summary, settings.all_senses)
    prune(lexicon, settings, summary)
    guessed = {name for rule in grammar.unknown for name in rule.classes}
    drop_unlinkable(lexicon, guessed if settings.unknown == "ranked" else set(), summary)
    if not lexicon.connectors():
        reasons = "".join(f"\n  dropped {why}: {what}" for why, what in summary.dropped.items())
        raise UllgramError(f"the grammar has no two words that can link{reasons}")
    if settings.merge_links:
        merge_alike(lexicon, summary)
    set_costs(lexicon, settings.costs, summary)
    guesses = choose_guesses(lexicon, grammar.unknown, settings, summary)
    sense_costs = SenseCosts(lexicon, settings.costs)
    vocabulary = gather_vocabulary(lexicon, grammar.tokeniser, sense_costs, summary)
    return Plan(lexicon, vocabulary, guesses, summary)
