"""The settings in a model's configuration files, as sentence-transformers interprets them."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexprism.errors import ModelError

_FAMILIES = ("bert", "roberta", "xlm-roberta", "camembert", "mpnet")
_SENTENCE_CONFIGS = [
    f"sentence_{name}_config.json"
    for name in ("bert", "roberta", "distilbert", "camembert", "albert", "xlm-roberta", "xlnet")
]
_WORDPIECE_CLASSES = ("bert", "berttokenizer", "mpnet", "mpnettokenizer")
_MODULE_TYPES = ["Transformer", "Pooling", "Normalize"]
_POOLINGS = {"mean": "mean", "mean_tokens": "mean", "cls": "cls", "cls_token": "cls"}


@dataclass(frozen=True)
class ModelConfig:
    """The settings of a model that lexprism's own back ends can run.

    `prompt` is prepended to each window. `has_alternate_config` is true if the length limit and
    casing come from a file other than sentence_bert_config.json.
    """

    output_layers: tuple[int, ...]
    heads: int
    hidden_size: int
    epsilon: float
    first_position: int
    max_tokens: int
    lower_case: bool
    pooling: str
    normalize: bool
    prompt: str = ""
    truncate_dim: int | None = None
    has_alternate_config: bool = False

    @property
    def layer_count(self) -> int:
        """The number of transformer layers that are run."""
        return max(self.output_layers)

    @property
    def dimension(self) -> int:
        """The length of a vector: the outputs of `output_layers`, cut to `truncate_dim`."""
        width = self.hidden_size * len(self.output_layers)
        return min(width, self.truncate_dim or width)

    def select_layers(self, layers: tuple[int, ...]) -> ModelConfig:
        """Return the configuration that mean-pools `layers` (from 1), without normalisation."""
        if max(layers) > self.layer_count:
            raise ModelError(
                f"The adapter selects layer {max(layers)}, but the model has {self.layer_count}."
            )
        return replace(
            self, output_layers=layers, pooling="mean", normalize=False, truncate_dim=None
        )

    def compute_positions(
        self, ids: NDArray[np.int32], lengths: NDArray[np.int64]
    ) -> NDArray[np.int32]:
        """Return the position ids for the concatenated `ids` of windows of these `lengths`."""
        # A padding token that a text spells out does not advance the position.
        padding_id = self.first_position - 1
        valid_mask = ids != padding_id
        counts = valid_mask.cumsum()
        counts -= np.repeat((counts - valid_mask)[lengths.cumsum() - lengths], lengths)
        return np.asarray(counts * valid_mask + padding_id, np.int32)


def read_model_config(directory: Path) -> ModelConfig | None:
    """Return the model's settings, or None if running it requires sentence-transformers."""
    config = read_json(directory / "config.json")
    modules = read_json(directory / "modules.json")
    module_types = [module["type"].rsplit(".", 1)[-1] for module in modules]
    sentence_name = next((n for n in _SENTENCE_CONFIGS if (directory / n).is_file()), None)
    sentence_config = read_json(directory / sentence_name) if sentence_name else {}
    tokenizer_config = read_json(directory / "tokenizer_config.json")
    # sentence-transformers reads this file only for a model that has modules.json.
    options = read_json(directory / "config_sentence_transformers.json") if modules else {}
    prompt = (options.get("prompts") or {}).get(options.get("default_prompt_name")) or ""
    pooling: str | None = "mean"
    if "Pooling" in module_types[1:2]:
        pooling = _read_pooling(directory / modules[1]["path"], prompt)
    tokenizer_class = tokenizer_config.get("tokenizer_class") or config.get("model_type", "")
    has_tokenizer = (directory / "tokenizer.json").is_file() or (
        (directory / "vocab.txt").is_file()
        and tokenizer_class.lower().removesuffix("fast") in _WORDPIECE_CLASSES
    )
    if (
        config.get("model_type") not in _FAMILIES
        or config.get("hidden_act") != "gelu"
        or config.get("position_embedding_type", "absolute") != "absolute"
        or config.get("is_decoder")
        or module_types not in ([], _MODULE_TYPES[:2], _MODULE_TYPES)
        or pooling is None
        or prompt[-1:].strip()  # without trailing whitespace, its tokens depend on the text
        or not (has_tokenizer and (directory / "model.safetensors").is_file())
    ):
        return None
    # All families but BERT number their positions from the padding token's id plus 1.
    first_position = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
    position_count = config["max_position_embeddings"] - first_position
    max_tokens = sentence_config.get("max_seq_length") or tokenizer_config.get(
        "model_max_length", position_count
    )
    return ModelConfig(
        output_layers=(config["num_hidden_layers"],),
        heads=config["num_attention_heads"],
        hidden_size=config["hidden_size"],
        epsilon=config.get("layer_norm_eps", 1e-12),
        first_position=first_position,
        max_tokens=int(min(max_tokens, position_count)),
        lower_case=bool(sentence_config.get("do_lower_case")),
        pooling=pooling,
        normalize="Normalize" in module_types,
        prompt=prompt,
        truncate_dim=options.get("truncate_dim"),
        has_alternate_config=sentence_name not in (None, _SENTENCE_CONFIGS[0]),
    )


def _read_pooling(directory: Path, prompt: str) -> str | None:
    config = read_json(directory / "config.json")
    if prompt and not config.get("include_prompt", True):
        return None
    # sentence-transformers writes the mode's name, or in older models a flag for each mode.
    flags = [key for key, value in config.items() if key.startswith("pooling_mode_") and value]
    mode = config.get("pooling_mode") or "+".join(flags).removeprefix("pooling_mode_")
    return _POOLINGS.get(str(mode))


def read_json(path: Path) -> Any:
    """Return the content of a model's JSON file, or an empty dict if the file does not exist."""
    if not path.is_file():
        return {}
    try:
        return json.loads(path.read_bytes())
    except ValueError as error:
        raise ModelError(
            f"{path} is damaged ({error}). Delete the model and download it again."
        ) from error
