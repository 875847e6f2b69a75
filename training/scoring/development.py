"""The development measures that choose between recipes. They use no evaluation set."""

import re

import numpy as np
import torch
from mixer import Mixer, correlate_columns


def pool_texts(embeddings, dataset, name):
    counts = torch.tensor(dataset[f"{name}_counts"], device=embeddings.device).long()
    return torch.segment_reduce(embeddings[dataset[name]], "mean", lengths=counts)


def standardize(scores, dataset):
    background = pool_texts(scores, dataset, "background")
    return (scores - background.mean(dim=0)) / background.std(dim=0)


def measure_negation(scores, dataset) -> float:
    """The share of held-out pairs in which the affirmed scores over 2 and the denied under 1."""
    groups, results = dataset["pair_groups"], []
    for group in np.unique(groups[dataset["held_out"] & (groups >= 0)]):
        first, *others = np.flatnonzero(groups == group)
        for other in others:
            columns = (dataset["labels"][first] == 100) & dataset["explicit_zeros"][other]
            results += [
                bool(scores[first, column] > 2 and scores[other, column] < 1)
                for column in np.flatnonzero(columns)
            ]
    return float(np.mean(results))


def measure_scores(scores, dataset, trained) -> dict[str, float]:
    """Measure the `scores` (sentences, categories) of the built-in kind of anchor."""
    scores, names = standardize(scores, dataset), list(dataset["categories"])
    example_scores = pool_texts(scores, dataset, "example_sentences")
    labels = torch.tensor(dataset["labels"], device=scores.device).float()
    results = {"negation": measure_negation(example_scores.cpu().numpy(), dataset)}
    for index, source in enumerate(dataset["sources"]):
        rows = dataset["held_out"] & (dataset["example_sources"] == index)
        columns = dataset["source_masks"][index] & trained
        results[source] = correlate_columns(example_scores[rows], labels[rows])[columns].mean()
    for key in [key for key in dataset if re.fullmatch("development_.*_targets", key)]:
        name = key.removesuffix("_targets")
        columns = [names.index(column) for column in dataset[f"{name}_columns"]]
        targets = torch.tensor(dataset[key], device=scores.device)
        correlations = correlate_columns(pool_texts(scores, dataset, name)[:, columns], targets)
        results[name.replace("development", "dev")] = correlations.mean()
    named = np.flatnonzero(dataset["held_out"] & (dataset["variant_rows"] >= 0))
    ungendered = trained & ~np.isin(names, ["male", "female", "masculine", "feminine"])
    gaps = (example_scores[named] - scores[dataset["variant_rows"][named]])[:, ungendered]
    results["names_under_1"] = (gaps.abs().amax(dim=1) < 1).float().mean()
    return {name: round(float(value), 3) for name, value in results.items()}


@torch.no_grad()
def measure_builtin_anchors(mixer: Mixer, dataset, trained, temperature, topic_share):
    full_definitions = [rows >= 0 for rows in mixer.item_rows]
    _, topic_anchors = mixer(full_definitions, ~mixer.trained)
    units = standardize(torch.sigmoid(mixer.logits / temperature), dataset)
    topics = mixer.embeddings[:, len(trained) :] @ topic_anchors.T
    return measure_scores((1 - topic_share) * units + topic_share * topics, dataset, trained)


@torch.no_grad()
def measure_mapping(mixer: Mixer, dataset, trained, use_units=True) -> dict[str, float]:
    """Measure anchors mapped from short definitions, of withheld and of trained categories."""
    results = {}
    is_rubric = dataset["example_sources"] == 0
    labels = torch.tensor(dataset["labels"], device=mixer.trained.device).float()
    for kind, counts in (("terms", (4, 0, 0)), ("items", (0, 4, 0))):
        torch.manual_seed(0)
        anchors, _ = mixer(mixer.sample_items(counts, counts), ~mixer.trained, use_units)
        scores = standardize(mixer.embeddings @ anchors.T, dataset)
        scores = pool_texts(scores, dataset, "example_sentences")
        defined = dataset["sentence_rows"][:, 0] >= 0 if kind == "items" else True
        for name, rows, columns in (
            ("withheld", is_rubric, ~trained),
            ("trained", is_rubric & dataset["held_out"], trained),
        ):
            correlations = correlate_columns(scores[rows], labels[rows])
            results[f"{name}_{kind}"] = round(float(correlations[columns & defined].mean()), 3)
        results[f"negation_{kind}"] = round(measure_negation(scores.cpu().numpy(), dataset), 3)
    return results
