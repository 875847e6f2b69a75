"""The `sentecon` package on a CSV file's texts, run in a venv of its own."""

import sys

import pandas as pd
from sentecon import SenteCon

texts = pd.read_csv(sys.argv[1])["text"].tolist()
SenteCon(lexicon="Empath", lm="all-mpnet-base-v2").embed(texts).to_csv(sys.argv[2])
