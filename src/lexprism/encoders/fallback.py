"""The back end for architectures that lexprism does not implement: sentence-transformers."""

from collections.abc import Sequence

import numpy as np
import tokenizers
import torch
from sentence_transformers import SentenceTransformer
from transformers.utils.logging import disable_progress_bar

from lexprism.encoders.hub import ModelFiles
from lexprism.encoders.protocol import Encoder, TokenEmbeddings, Vectors, get_middle_layer
from lexprism.encoders.tokenizer import Tokenizer, Window
from lexprism.errors import ModelError
from lexprism.progress import track_progress
from lexprism.storage import compute_fingerprint

_WINDOWS_PER_CALL = 1024
_MAX_TOKENS = 512  # attention's memory is quadratic in the window length


class FallbackEncoder(Encoder):
    """Any model that sentence-transformers loads. `precision="fast"` is float16 on a GPU."""

    def __init__(self, files: ModelFiles, precision: str, device: str) -> None:
        disable_progress_bar()  # type: ignore[no-untyped-call]
        dtype = "float16" if precision == "fast" and device != "cpu" else "float32"
        try:
            self._model = model = SentenceTransformer(
                str(files.directory),
                device=device,
                local_files_only=True,
                model_kwargs={"dtype": dtype, "use_safetensors": True},
            )
            definition = getattr(model.tokenizer, "backend_tokenizer", model.tokenizer).to_str()
            backend = tokenizers.Tokenizer.from_str(definition)
            backend.no_padding()
            max_tokens = int(min(model.max_seq_length or _MAX_TOKENS, _MAX_TOKENS))
            # `encode` prepends the default prompt, which counts against the limit.
            if prompt := model.prompts.get(model.default_prompt_name or ""):
                max_tokens -= len(backend.encode(prompt, add_special_tokens=False).ids)
            self.tokenizer = Tokenizer(backend, max_tokens)
        except Exception as error:  # each architecture raises its own errors
            reason = str(error).strip().partition("\n")[0]
            raise ModelError(f"Cannot load the model {files.name} on {device}: {reason}") from error
        self.files = files
        self.identity = compute_fingerprint(files.revision, "sentence-transformers", dtype)
        self.dimension = len(model.encode("a"))
        model.eval()
        self._batch_size = 32 if device == "cpu" else 256

    def embed_windows(self, windows: Sequence[Window]) -> Vectors:
        vectors = np.empty((len(windows), self.dimension), np.float32)
        order = np.argsort([-len(window.ids) for window in windows], kind="stable")
        with track_progress("Encoding", total=len(windows)) as advance:
            for start in range(0, len(windows), _WINDOWS_PER_CALL):
                rows = order[start : start + _WINDOWS_PER_CALL]
                texts = [windows[row].text for row in rows.tolist()]
                vectors[rows] = self._model.encode(texts, batch_size=self._batch_size)
                advance(len(rows))
        return vectors

    @torch.inference_mode()
    def embed_window_tokens(self, windows: Sequence[Window]) -> list[TokenEmbeddings]:
        transformer = getattr(self._model[0], "auto_model", None)
        if transformer is None:
            raise ModelError(f"{self.name} has no contextual token vectors. Use another model.")
        results = []
        with track_progress("Encoding", total=len(windows)) as advance:
            for window in windows:  # pass ids, not text, so that vectors align with offsets
                ids = torch.tensor(window.ids[None], dtype=torch.long, device=self._model.device)
                output = transformer(input_ids=ids, output_hidden_states=True)
                middle = output.hidden_states[get_middle_layer(len(output.hidden_states) - 1)]
                last, middle = torch.cat([output.last_hidden_state, middle]).float().cpu().numpy()
                results.append(TokenEmbeddings(last, np.asarray(window.offsets), middle))
                advance(1)
        return results
