"""`lexprism serve`: the explorer."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from lexprism.cli import options
from lexprism.cli.input_options import InputOptions
from lexprism.cli.scoring_options import ScoringOptions
from lexprism.cli.terminal import print_status
from lexprism.errors import InputError


@options.expand_option_groups
def serve(
    inputs: Annotated[
        list[str] | None, Argument(metavar="[INPUT]...", help="Files or directories to open.")
    ] = None,
    glossary: Annotated[
        Path | None, Option(metavar="FILE", help="Your own senses, instead of WordNet.")
    ] = None,
    port: Annotated[
        int, Option(min=0, max=65535, metavar="N", help="The port; 0 selects a free one.")
    ] = 0,
    browser: Annotated[bool, Option(help="Open the page in your browser.")] = True,
    *,
    scoring: ScoringOptions,
    reading: InputOptions,
) -> None:
    """Open the explorer: try texts, score a corpus, edit a lexicon and compare, in a browser."""
    import webbrowser
    from threading import Thread

    from lexprism.web import Server, Workspace
    from lexprism.web.corpora import ReadSettings

    scorers = scoring.build_scorers(reading.first_text_column)
    _check_paths(scoring, scorers[0].model)
    settings = {name: value for name, value in reading.to_keywords().items() if name != "metadata"}
    has_scoring_options = bool(scoring.get_explicit_settings())
    workspace = Workspace(
        scorers,
        glossary=glossary,
        read_settings=ReadSettings.model_validate(settings),
    )
    if inputs:
        update = {"stored_scores": not has_scoring_options}
        input_settings = workspace.read_settings.model_copy(update=update)
        entry = workspace.read_corpus(inputs, input_settings, reading.metadata)
        if entry.error and not entry.ambiguity:  # the page offers the choices of an ambiguity
            raise InputError(entry.error)
        workspace.add_corpus(entry)
    elif reading.metadata:
        raise InputError("--metadata needs an INPUT to join it to.")
    server = Server(workspace, port)
    print(server.url, flush=True)
    print_status(
        "The explorer is running at this address, for this computer only. Ctrl-C stops it."
    )
    if browser:  # some browsers block until they are closed
        Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
    server.run()


def _check_paths(scoring: ScoringOptions, model: str) -> None:
    """Reject at launch the paths that would otherwise fail on first use."""
    from lexprism.encoders.hub import find_model

    for option, path in (("--reference", scoring.reference), ("--vectors", scoring.vectors)):
        if path is not None and not Path(path).expanduser().exists():
            raise InputError(f"{option} is {path}, which does not exist.")
    if model.startswith((".", "~")) or Path(model).is_absolute() or Path(model).exists():
        find_model(model)
