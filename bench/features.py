#!/usr/bin/env python3
"""Naive Bayes on flat items and on the composite features of `tocsin encode`, cross-validated."""
import argparse
import csv
import math
import random
import tempfile
from bisect import bisect_left, bisect_right
from collections import Counter
from pathlib import Path

from timing import print_table, run, tocsin

FOLDS = 5
Row = list[str]


class NaiveBayes:
    """Multinomial, for two classes, with add-one smoothing."""

    def __init__(self, rows: list[Row], labels: list[bool]) -> None:
        counts = {True: Counter[str](), False: Counter[str]()}
        for row, label in zip(rows, labels):
            counts[label].update(row)
        features = counts[True].keys() | counts[False].keys()
        scale = (counts[False].total() + len(features)) / (counts[True].total() + len(features))
        self.prior = math.log(labels.count(True) / labels.count(False))
        self.weights = {f: math.log(scale * (counts[True][f] + 1) / (counts[False][f] + 1)) for f in features}

    def log_odds(self, row: Row) -> float:
        return self.prior + math.fsum(self.weights.get(feature, 0) for feature in row)


def roc_area(scores: list[float], labels: list[bool]) -> float:
    negative = sorted(score for score, label in zip(scores, labels) if not label)
    wins = [bisect_left(negative, s) + bisect_right(negative, s) for s, label in zip(scores, labels) if label]
    return sum(wins) / 2 / len(wins) / len(negative)


def composite_rows(command: str, training: list[Row], rows: list[Row]) -> list[Row]:
    """`rows` in what `command` finds in `training`. It sees no labels and no held-out rows."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file, sets in ("training.dat", training), ("all.dat", rows):
            (folder / file).write_text("".join(" ".join(items) + "\n" for items in sets))
        run(tocsin(command, folder / "training.dat", "--out", folder / "run"))
        matrix = run(tocsin("encode", folder / "run", folder / "all.dat", "--format", "svmlight",
                            "--names", folder / "names.jsonl"))
    return [line.split()[1:] for line in matrix.splitlines()]


def cross_validate(command: str | None, rows: list[Row], labels: list[bool]) -> list[float]:
    """Each row's log odds under the model of the other folds."""
    folds = [number % FOLDS for number in range(len(rows))]
    random.Random(1).shuffle(folds)
    scores = [0.0] * len(rows)
    for fold in range(FOLDS):
        training = [number for number, own in enumerate(folds) if own != fold]
        features = composite_rows(command, [rows[n] for n in training], rows) if command else rows
        model = NaiveBayes([features[n] for n in training], [labels[n] for n in training])
        for number, own in enumerate(folds):
            if own == fold:
                scores[number] = model.log_odds(features[number])
    return scores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path, help="a .dat file")
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--classes", nargs=2, metavar="ITEM", help="the items that name the two classes")
    source.add_argument("--responses", type=Path, help="a table of row,response; above 0 is positive")
    options = parser.parse_args()

    rows = [line.split() for line in options.sets.read_text().splitlines() if line.split()]
    if options.classes:
        labels = [options.classes[0] in row for row in rows]
        rows = [[item for item in row if item not in options.classes] for row in rows]
    else:
        with options.responses.open(newline="") as file:
            positive = {int(r["row"]): float(r["response"]) > 0 for r in csv.DictReader(file)}
        labels = [positive[number] for number in range(len(rows))]

    def figures(command: str | None) -> list[str]:
        scores = cross_validate(command, rows, labels)
        accuracy = sum((score > 0) == label for score, label in zip(scores, labels)) / len(rows)
        return [f"{accuracy:.3f}", f"{roc_area(scores, labels):.3f}"]

    kinds = ("items", None), ("tokens", "hierarchy"), ("patterns", "mine")
    print_table(["Features", "Accuracy", "ROC area"], ([name, *figures(command)] for name, command in kinds))


if __name__ == "__main__":
    main()
