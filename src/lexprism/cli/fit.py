"""`lexprism fit`"""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, CallbackParam, Option

from lexprism.cli import options
from lexprism.cli.input_options import InputOptions
from lexprism.cli.scoring_options import ScoringOptions
from lexprism.cli.terminal import print_status, sanitize_for_terminal
from lexprism.errors import InputError


def _reject_option(replacement: str) -> Callable[[CallbackParam, str | None], None]:
    """Return the callback of an option that another command has for the same column role."""

    def check_value(parameter: CallbackParam, value: str | None) -> None:
        if value is not None:
            raise InputError(f"fit has no {parameter.opts[0]}. Pass {replacement} {value!r}.")

    return check_value


@options.expand_option_groups
def fit(
    inputs: Annotated[list[str], Argument(metavar="INPUT...", help="Tables of labelled texts.")],
    target: Annotated[
        str, Option(metavar="COLUMN", help="The classes, labels or numbers to predict.")
    ],
    output: Annotated[
        Path, Option("--output", "-o", metavar="MODEL", help="The directory to save the model in.")
    ],
    kind: Annotated[
        Literal["auto", "classes", "numbers", "labels"],
        Option(help="auto: words or any two values are classes; a;b is several labels."),
    ] = "auto",
    baseline: Annotated[
        str | None,
        Option(metavar="CLASS", help="Of two classes, the one that a negative weight favours."),
    ] = None,
    group: Annotated[
        str | None,
        Option(metavar="COLUMN", help="The writers, to test on unseen ones. Detected by default."),
    ] = None,
    independent: Annotated[
        bool, Option("--independent", help="Every text has a different writer; detect no groups.")
    ] = False,
    covariate: Annotated[
        list[str] | None,
        Option(metavar="COLUMN", help="Report what language adds beyond this. Can be repeated."),
    ] = None,
    factor: Annotated[
        list[str] | None, Option(metavar="COLUMN", help="A covariate whose numbers are codes.")
    ] = None,
    max_categories: Annotated[
        int | None, Option(metavar="N", help="Use at most this many categories.")
    ] = None,
    finetune: Annotated[
        bool, Option("--finetune", help="Fine-tune the encoder, keeping the scores' meaning.")
    ] = False,
    plain: Annotated[
        bool, Option("--plain", help="With --finetune: tune every weight, and let scores drift.")
    ] = False,
    epochs: Annotated[
        int | None, Option(metavar="N", help="With --finetune: the maximum number of epochs.")
    ] = None,
    seed: Annotated[int, Option(metavar="N", min=0, help="Fixes the folds and resamples.")] = 0,
    outcome: Annotated[
        str | None, Option(hidden=True, is_eager=True, callback=_reject_option("--target"))
    ] = None,
    cluster: Annotated[
        str | None,
        Option(hidden=True, is_eager=True, callback=_reject_option("--group")),
    ] = None,
    *,
    scoring: ScoringOptions,
    reading: InputOptions,
    as_json: options.Json = False,
) -> None:
    """Fit a readable model that predicts a column from the texts' category scores."""
    from lexprism.analysis.models.inputs import resolve_scorer
    from lexprism.analysis.models.readable import KIND, ReadableModel
    from lexprism.analysis.models.training_data import read_corpus
    from lexprism.analysis.models.tuning.finetune import finetune_corpus
    from lexprism.scoring.scored_input import get_corpus
    from lexprism.storage import check_replaceable

    if not finetune and (plain or epochs is not None):
        raise InputError("--plain and --epochs are options of fine-tuning. Add --finetune.")
    if len(set(scoring.lexicon or ())) > 1:
        raise InputError("fit takes one --lexicon, but several were given.")
    check_replaceable(output, KIND)
    covariates, factors = covariate or [], factor or []
    data, scorers = reading.open_data(inputs, scoring, [target, group, *covariates, *factors])
    scorer = scorers[0] if scorers else None
    if finetune:
        data, scorer = resolve_scorer(data, scorer)
        training = read_corpus(
            data, scorer, target, kind, group, independent, covariates, factors, baseline
        )
        model = finetune_corpus(
            get_corpus(data), training, output, scorer, max_categories, plain, epochs, seed
        )
    else:
        model = ReadableModel.from_corpus(
            data,
            target,
            scorer=scorer,
            kind=kind,
            baseline=baseline,
            group=group,
            independent=independent,
            covariates=covariates,
            factors=factors,
            max_categories=max_categories,
            seed=seed,
        )
        model.save(output)
    report = json.dumps(model.to_dict(), indent=1) if as_json else model.summary()
    print(*map(sanitize_for_terminal, report.split("\n")), sep="\n")
    print_status(f"Saved the model in {output}. Every weight is in {output / 'weights.csv'}.")
