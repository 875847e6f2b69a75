"""The scoring methods. A new method is one module here and one entry in `_METHOD_CLASSES`."""

from lexprism.errors import InputError, format_suggestion
from lexprism.scoring.methods.adapted import AdaptedContrastMethod
from lexprism.scoring.methods.contrast import ContrastMethod, ContrastV1Method
from lexprism.scoring.methods.cosine import CosineMethod, CosineV1Method
from lexprism.scoring.methods.count import CountMethod, CountV1Method
from lexprism.scoring.methods.protocol import ScoringMethod
from lexprism.scoring.methods.soft import SoftMethod, SoftV1Method

# Of the versions of one method, the first that supports the model builds new scorers.
_METHOD_CLASSES: tuple[type[ScoringMethod], ...] = (
    AdaptedContrastMethod,
    ContrastMethod,
    ContrastV1Method,
    CosineMethod,
    CosineV1Method,
    CountMethod,
    CountV1Method,
    SoftMethod,
    SoftV1Method,
)
METHODS = tuple(dict.fromkeys(method_class.name for method_class in _METHOD_CLASSES))


def get_method_class(
    name: str, version: int | None = None, model: object = None
) -> type[ScoringMethod]:
    """Return the class of the method `name`, in `version` or else the current one for `model`.

    >>> sorted(get_method_class("cosine").options)
    ['centroids', 'reference']
    """
    for method_class in _METHOD_CLASSES:
        is_match = (
            method_class.version == version if version else method_class.supports_model(model)
        )
        if method_class.name == name and is_match:
            return method_class
    if name in METHODS:
        raise InputError(f"Version {version} of the method {name!r} needs a newer lexprism.")
    raise InputError(f"There is no method {name!r}. {format_suggestion(str(name), METHODS)}")
