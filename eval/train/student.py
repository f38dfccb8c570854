"""Fits the table's weights to the labels and to the teacher's scores.

Reads `examples.jsonl`, `features.bin` and `teacher.json` in the given folder. Writes `rows.bin` there, and for each
fold a `rows-<fold>.bin` that was fitted without it. `exchange.rs` describes the files.
"""

import json
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

EPOCHS = 60
LEARNING_RATE = 0.06
# Each row has one number for Needless, Story, Chatter, Banner, AcceptsRemoval and AcceptsKeeping.
# Stories are rare, so each of their signs must count for more.
PENALTIES = torch.tensor([5.5, 1.0, 5.5, 5.5, 5.5, 5.5])
# Chatter and Banner are only asked of some comments, and nothing says which unlabelled ones those are.
IMPORTANCE_OF_UNLABELLED = torch.tensor([1.0, 1.0, 0.0, 0.0, 1.0, 1.0])
TEACHERS_SHARE = 0.5
# A feature from fewer sources tells of one project's habits, and not of comments.
MIN_LABELLED_SOURCES = 3
MIN_SOURCES = 8

FEATURE = np.dtype([("key", "<u8"), ("value", "<f4")])
ROW = np.dtype([("key", "<u8"), ("weights", "<f4", len(PENALTIES))])


@dataclass
class Corpus:
    examples: list[dict[str, Any]]
    keys: np.ndarray
    # These three have one entry for each feature of each example.
    rows: np.ndarray
    columns: np.ndarray
    values: np.ndarray
    targets: Tensor
    importance: Tensor
    teacher: Tensor
    is_labelled: np.ndarray


def read(folder: Path) -> Corpus:
    with (folder / "examples.jsonl").open(encoding="utf-8") as lines:
        examples = [json.loads(line) for line in lines]
    scores = json.loads((folder / "teacher.json").read_text(encoding="utf-8"))
    features = np.fromfile(folder / "features.bin", FEATURE)
    keys, columns = np.unique(features["key"], return_inverse=True)
    rows = np.repeat(np.arange(len(examples)), [example["features"] for example in examples])

    targets, importance, teacher = torch.zeros(3, len(examples), len(PENALTIES))
    for at, example in enumerate(examples):
        if example["targets"]:
            targets[at] = torch.tensor([target or 0.0 for target in example["targets"]])
            importance[at] = torch.tensor([target is not None for target in example["targets"]]) * example["importance"]
        elif example["id"] in scores:
            teacher[at] = torch.tensor(scores[example["id"]])
            importance[at] = IMPORTANCE_OF_UNLABELLED
    is_labelled = np.array([example["targets"] is not None for example in examples])
    return Corpus(examples, keys, rows, columns, features["value"], targets, importance, teacher, is_labelled)


def count_sources(corpus: Corpus, is_used: np.ndarray) -> np.ndarray:
    names, sources = np.unique([example["source"] for example in corpus.examples], return_inverse=True)
    entries = is_used[corpus.rows]
    pairs = np.sort(corpus.columns[entries] * len(names) + sources[corpus.rows[entries]])
    is_first = np.diff(pairs, prepend=-1) != 0
    return np.bincount(pairs[is_first] // len(names), minlength=len(corpus.keys))


def matrix_of(corpus: Corpus, is_used: np.ndarray, is_kept: np.ndarray) -> Tensor:
    """A row for each example, empty unless it is used, and a column for each kept feature."""
    entries = is_used[corpus.rows] & is_kept[corpus.columns]
    places = np.stack([corpus.rows[entries], (np.cumsum(is_kept) - 1)[corpus.columns[entries]]])
    shape = (len(is_used), int(is_kept.sum()))
    return torch.sparse_coo_tensor(places, corpus.values[entries], shape, check_invariants=True).coalesce()


def descend(matrix: Tensor, targets: Tensor, importance: Tensor) -> Tensor:
    """Adam over all examples at once, so that the result does not depend on their order."""
    by_example, by_feature = matrix.to_sparse_csr(), matrix.t().to_sparse_csr()
    weights = torch.zeros(matrix.shape[1], len(PENALTIES))
    optimizer = torch.optim.Adam([weights], LEARNING_RATE, betas=(0.9, 0.99))
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.0, EPOCHS)
    for _ in range(EPOCHS):
        errors = (torch.sigmoid(by_example @ weights) - targets) * importance
        weights.grad = by_feature @ errors + PENALTIES * weights
        optimizer.step()
        schedule.step()
    return weights


def fit(corpus: Corpus, is_used: np.ndarray) -> np.ndarray:
    """An unlabelled comment's target joins the teacher's logits with those of a fit to the labels alone."""
    is_used_label = is_used & corpus.is_labelled
    is_known = count_sources(corpus, is_used_label) >= MIN_LABELLED_SOURCES
    from_labels = descend(matrix_of(corpus, is_used_label, is_known), corpus.targets, corpus.importance)
    logits = torch.lerp(matrix_of(corpus, is_used, is_known) @ from_labels, corpus.teacher, TEACHERS_SHARE)
    targets = torch.where(torch.from_numpy(corpus.is_labelled).unsqueeze(1), corpus.targets, torch.sigmoid(logits))

    is_kept = is_known | (count_sources(corpus, is_used) >= MIN_SOURCES)
    rows = np.empty(is_kept.sum(), ROW)
    rows["key"] = corpus.keys[is_kept]
    rows["weights"] = descend(matrix_of(corpus, is_used, is_kept), targets, corpus.importance).numpy()
    return rows


def main(folder: Path) -> None:
    corpus = read(folder)
    folds = [example["fold"] for example in corpus.examples]
    for left_out in sorted(set(folds) - {None}):
        fit(corpus, np.array([fold != left_out for fold in folds])).tofile(folder / f"rows-{left_out}.bin")
    fit(corpus, np.full(len(folds), True)).tofile(folder / "rows.bin")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
