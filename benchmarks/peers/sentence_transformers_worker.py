"""sentence-transformers, run in its own environment. Arguments: MODEL_DIRECTORY BACKEND CLOCK.

Each input line is a JSON list of calls, each a list of texts. The reply is the total seconds.
"""

import json
import sys
import time

from sentence_transformers import SentenceTransformer

directory, backend, clock_name = sys.argv[1:]
clock = getattr(time, clock_name)
model = SentenceTransformer(directory, backend=backend, device="cpu")
for line in sys.stdin:
    calls = json.loads(line)
    start = clock()
    for texts in calls:
        model.encode(texts)
    print(f"seconds {clock() - start}", flush=True)
