"""Fit the prior on links. It needs PyTorch, which learning does not.

    python tools/prior DATA ullgram/learn/parsers/prior/prior.npz
    python tools/prior DATA without-ja.npz --without ja Hindi-PUD

DATA has `treebanks/NAME.conllu.gz` and `languages/CODE/{train.conllu,text.txt.gz}`. The treebanks
that are used are those in CREDITS.md, beside the shipped prior.
"""

import argparse
import pickle
import zlib
from pathlib import Path

import torch
from training import STEPS, fit

from examples import Examples, examples_of
from ullgram.learn.parsers.prior.network import SHIPPED, Prior
from ullgram.parallel import serial_blas


def credited() -> list[list[str]]:
    lines = SHIPPED.with_name("CREDITS.md").read_text().splitlines()
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines if "| CC BY" in line]
    return [row for row in rows if "-NC" not in row[3]]


def measured(data: Path, name: str, code: str, cache: Path | None) -> list[Examples]:
    kept = cache and cache / f"{name}.pickle"
    if kept and kept.exists():
        return pickle.loads(kept.read_bytes())
    folder = data / "languages" / code
    treebank = folder / "train.conllu" if code else data / "treebanks" / f"{name}.conllu.gz"
    text = folder / "text.txt.gz" if code else None
    print("Measuring", name, flush=True)
    examples = list(examples_of(treebank, text, zlib.crc32(name.encode())))
    if kept:
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_bytes(pickle.dumps(examples))
    return examples


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--without", nargs="+", default=[], help="treebanks or codes to leave out")
    parser.add_argument("--networks", type=int, default=3)
    parser.add_argument("--steps", type=int, default=STEPS)
    parser.add_argument("--cache", type=Path, help="keeps traits; empty it when their code changes")
    options, rows = parser.parse_args(), credited()
    if unknown := set(options.without) - {cell for row in rows for cell in row[:2]}:
        parser.error(f"not in CREDITS.md, so never fitted to: {', '.join(sorted(unknown))}")
    rows = [row for row in rows if set(options.without).isdisjoint(row[:2])]
    torch.set_num_threads(1)
    with serial_blas():
        languages = []
        for name, code, *_ in rows:
            languages += measured(options.data, name, code, options.cache)
        networks = []
        for seed in range(options.networks):
            print("Fitting network", seed + 1, flush=True)
            networks.append(fit(languages, options.steps, seed).network())
    credits = [f"UD_{name} ({licence}): {people}" for name, _, _, licence, people in rows]
    Prior(networks, credits).save(options.output)


main()
