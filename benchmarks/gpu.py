"""GPU throughput of the encoder beside sentence-transformers in float16.

    python benchmarks/gpu.py [--texts 500000] [--device cuda]

The model has MPNet's shape and random weights, so nothing is downloaded. The texts are random
sequences of the example diary's words, with the lengths of sentences. Both sides are timed from
strings to float32 arrays in host memory, in calls of --call-size texts for lexprism, and at the
best of several batch sizes for the peer.
"""

import argparse
import json
import os
import re
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import save_file
from sentence_transformers import SentenceTransformer
from transformers import MPNetConfig, MPNetModel

from lexprism.encoders import embed_documents, l2_normalize, load_encoder

DIARY = Path(__file__).parents[1] / "examples" / "diary.csv"
PEER_BATCH_SIZES = (256, 1024, 4096)


def write_model(directory, words, hidden_size):
    """Write a random 12-layer MPNet, and return the path of a 7-layer adapter for it."""
    torch.manual_seed(0)
    config = MPNetConfig(
        hidden_size=hidden_size, intermediate_size=4 * hidden_size, max_position_embeddings=386
    )
    MPNetModel(config).save_pretrained(directory)
    special_tokens = ["<s>", "<pad>", "</s>", "[UNK]", "<mask>", "."]
    (directory / "vocab.txt").write_text("\n".join([*special_tokens, *words]))
    (directory / "tokenizer_config.json").write_text(json.dumps({"model_max_length": 384}))
    rng = np.random.default_rng(0)
    tensors = {
        f"encoder.layer.{index}.attention.attn.q.{name}": rng.normal(0, 0.02, shape).astype("f")
        for index in range(7)
        for name, shape in [("lora_a", (16, hidden_size)), ("lora_b", (hidden_size, 16))]
    }
    save_file(tensors, directory / "adapter.safetensors", {"layers": "3,5,7"})
    return directory / "adapter.safetensors"


def generate_texts(words, count):
    rng = np.random.default_rng(0)
    lengths = np.clip(rng.lognormal(2.7, 0.55, count), 1, 200).astype(int)
    samples = np.array(words, object)[rng.integers(len(words), size=lengths.sum())]
    return [" ".join(sample) + "." for sample in np.split(samples, lengths.cumsum()[:-1])]


def measure_throughput(encode, texts):
    """Return texts per second, after a warm-up on the first tenth."""
    encode(texts[: len(texts) // 10 + 1])
    start = time.perf_counter()
    encode(texts)
    return len(texts) / (time.perf_counter() - start)


def encode_in_calls(encoder, call_size, texts):
    for start in range(0, len(texts), call_size):
        embed_documents(encoder, texts[start : start + call_size])


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--texts", type=int, default=500_000)
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--call-size", type=int, nargs="+", default=[4096])
    parser.add_argument("--hidden-size", type=int, default=768, help="a multiple of 12")
    arguments = parser.parse_args()
    words = sorted(set(re.findall("[a-z]+", DIARY.read_text("utf-8").lower())))
    texts = generate_texts(words, arguments.texts)
    with tempfile.TemporaryDirectory() as temporary:
        directory = Path(temporary, "model")
        os.environ["LEXPRISM_CACHE"] = str(Path(temporary, "cache"))
        adapter = write_model(directory, words, arguments.hidden_size)
        peer = SentenceTransformer(str(directory), device=arguments.device).half()
        peer_rate, batch_size = max(
            (measure_throughput(partial(peer.encode, batch_size=size), texts), size)
            for size in PEER_BATCH_SIZES
        )
        print("| Encoder | Texts per call | Texts/s | Ratio | Lowest cosine with the CPU |")
        print("|---|---|---|---|---|")
        print(f"| sentence-transformers, batch size {batch_size} | all | {peer_rate:,.0f} | | |")
        for name, path in [("12 layers", None), ("7 layers and an adapter", adapter)]:
            os.environ["LEXPRISM_DEVICE"] = "cpu"
            expected = load_encoder(directory, "exact", path).embed(texts[:100])
            os.environ["LEXPRISM_DEVICE"] = arguments.device
            encoder = load_encoder(directory, "fast", path)
            # Subtract the mean, since a random model's vectors all point the same way.
            pair = np.array([encoder.embed(texts[:100]), expected]) - expected.mean(axis=0)
            cosine = l2_normalize(pair).prod(axis=0).sum(axis=1).min()
            for call_size in arguments.call_size:
                rate = measure_throughput(partial(encode_in_calls, encoder, call_size), texts)
                figures = f"{call_size:,} | {rate:,.0f} | {rate / peer_rate:.1f} | {cosine:.5f}"
                print(f"| lexprism, {name} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
