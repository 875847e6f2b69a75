"""A scorer as a directory: `scorer.json` (settings and lexicon) and `scorer.safetensors`."""

from dataclasses import replace
from pathlib import Path

from lexprism.encoders import Encoder
from lexprism.errors import InputError, StorageError
from lexprism.lexicon import Lexicon
from lexprism.scoring.methods.protocol import SavedState
from lexprism.scoring.reference import ForgottenReference, compute_reference_fingerprint
from lexprism.scoring.settings import Settings
from lexprism.storage import load_directory, save_directory

FORMAT_VERSION = 2


def remove_texts(settings: Settings, lexicon: Lexicon) -> Settings:
    """Return `settings` with `lexicon`, and without labelled texts or reference texts."""
    reference = settings.reference
    if reference is not None:
        reference = ForgottenReference(compute_reference_fingerprint(reference))
    return replace(settings, lexicon=replace(lexicon, coded=()), reference=reference)


def save_scorer(
    directory: str | Path, settings: Settings, state: SavedState, encoder: Encoder | None
) -> None:
    """Write a scorer whose `settings` come from `remove_texts`."""
    reference = settings.reference
    content = vars(settings) | {
        "lexicon": Lexicon.load(settings.lexicon).to_dict(),
        "model": _get_model_location(settings, encoder),
        "centroids": int(settings.centroids),
        "reference": None if reference is None else compute_reference_fingerprint(reference),
        "vectors": settings.vectors and str(Path(settings.vectors).resolve()),
    }
    manifest = {
        "method_version": state.version,
        "scored_categories": state.categories,
        "dependencies": state.dependencies,
        "settings": content,
    }
    with save_directory(directory, "scorer", FORMAT_VERSION, manifest, state.arrays):
        pass


def load_scorer(directory: str | Path) -> tuple[Settings, SavedState]:
    """Read a saved scorer of any format version."""
    manifest, arrays = load_directory(directory, "scorer", FORMAT_VERSION)
    try:
        content = manifest["settings"]
        content["lexicon"] = Lexicon.from_dict(content["lexicon"])
        content["reference"] = content["reference"] and ForgottenReference(content["reference"])
        if manifest["format"] == 1:  # its arrays cover the categories that its settings select
            revision = manifest["revision"]
            state = SavedState(1, arrays, dependencies={"revision": revision} if revision else {})
        else:
            categories = tuple(manifest["scored_categories"])
            state = SavedState(
                manifest["method_version"], arrays, categories, manifest["dependencies"]
            )
        return Settings(**content), state
    except (KeyError, TypeError) as error:
        raise StorageError(f"The saved scorer in {directory} is damaged: {error!r}.") from error


def _get_model_location(settings: Settings, encoder: Encoder | None) -> str | None:
    """Return the pinned model name or its directory, or None for an encoder object."""
    if not isinstance(settings.model, str | Path):
        if encoder and not isinstance(getattr(settings.model, "identity", None), str):
            raise InputError(
                "To save a scorer with your own encoder, give the encoder a string attribute "
                "`identity` that changes whenever its vectors do."
            )
        return None
    if encoder is None:
        return str(settings.model)
    return (
        encoder.name if Path(encoder.name).is_absolute() else f"{encoder.name}@{encoder.revision}"
    )
