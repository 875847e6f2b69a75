"""Readable models, group comparison, and the lexicon workbench."""

from typing import TYPE_CHECKING

from lexprism.lazy import lazy_names

if TYPE_CHECKING:
    from lexprism.analysis.models.tuning.finetune import finetune
    from lexprism.analysis.workbench.audit import audit
    from lexprism.analysis.workbench.expansion import expand
    from lexprism.analysis.workbench.validation import validate

__all__ = ["audit", "expand", "finetune", "validate"]

__getattr__ = lazy_names(
    __name__,
    {
        "models.tuning.finetune": "finetune",
        "workbench.audit": "audit",
        "workbench.expansion": "expand",
        "workbench.validation": "validate",
    },
)
