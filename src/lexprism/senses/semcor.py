"""SemCor (Princeton University): sentences of the Brown corpus, tagged with WordNet's senses."""

import html
import json
import re
import sqlite3
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from lexprism import progress
from lexprism.senses.corpora import CorpusIndex, Directory, find_nltk_corpus
from lexprism.senses.dictionary import TaggedUse
from lexprism.senses.download import fetch_corpus, find_downloaded_corpus
from lexprism.senses.wordnet import WordNet

FUNCTION_WORD, NAME = "function word", "name"
"""Tags of tokens that SemCor leaves without a sense of their own."""
VERBS_ONLY_PREFIX = "brownv/"
"""The prefix of the documents in which only the verbs are tagged."""

_TOKEN = re.compile(r"<(?:wf|punc)([^>]*)>([^<]*)<")
_SENSE_TAG = re.compile(r'lemma="([^"]*)".*lexsn="([^"]*)"')
_NO_SPACE_BEFORE = re.compile(r"[,.;:?!)\]%]|''?|n't|'(?:s|re|ve|ll|d|m)", re.IGNORECASE)
_NO_SPACE_AFTER = {"``", "`", "(", "[", "$"}
_QUOTES = {"``": '"', "''": '"', "`": "'"}
_SCHEMA = """
CREATE TABLE documents (document INTEGER PRIMARY KEY, name);
CREATE TABLE sentences (sentence INTEGER PRIMARY KEY, text);
CREATE TABLE tags (tag, sentence INTEGER, start, stop, document, rank);
"""


class UseLocation(NamedTuple):
    """The ids of a tagged use, its sentence and its document."""

    use: int
    sentence: int
    document: int


class SemCor:
    """One copy of SemCor in NLTK's layout: the directory `semcor`, or `semcor.zip`."""

    def __init__(self, source: str | Path) -> None:
        self._index = CorpusIndex("SemCor", 4, Path(source), _populate_index)
        self.identity = self._index.identity

    def list_documents(self) -> list[str]:
        """Return the names of the documents, sorted."""
        query = "SELECT name FROM documents ORDER BY document"
        return [name for (name,) in self._index.fetch_rows(query)]

    def read_tags(self, document: str) -> list[tuple[str, str, int, int]]:
        """Return (tag, sentence, start, end) rows. A tag is a sense key, FUNCTION_WORD or NAME."""
        return self._index.fetch_rows(
            "SELECT tag, text, start, stop FROM tags JOIN sentences USING (sentence) "
            "WHERE document = (SELECT document FROM documents WHERE name = ?) ORDER BY tags.rowid",
            document,
        )

    def sample_uses(
        self, keys: Sequence[str], max_count: int, *, include_verbs_only: bool = True
    ) -> list[UseLocation]:
        """Return up to `max_count` uses, round-robin over `keys` and then over documents.

        Documents in which only the verbs are tagged come last, if `include_verbs_only`.
        """
        rows = self._index.fetch_rows(
            "SELECT tags.rowid, sentence, document FROM json_each(?) AS keys "
            "CROSS JOIN tags ON tags.tag = keys.value CROSS JOIN documents USING (document) "
            "WHERE rank < ? AND name NOT LIKE ? ORDER BY rank, keys.key LIMIT ?",
            json.dumps(list(keys)),
            max_count,
            "" if include_verbs_only else f"{VERBS_ONLY_PREFIX}%",
            max_count,
        )
        return [UseLocation(*row) for row in rows]

    def read_sentence(self, sentence_id: int) -> tuple[str, list[tuple[int, int, int]]]:
        """Return a sentence, and the (id, start, end) of each of its uses with a sense key."""
        query = "SELECT text FROM sentences WHERE sentence = ?"
        [(text,)] = self._index.fetch_rows(query, sentence_id)
        query = "SELECT rowid, start, stop FROM tags WHERE sentence = ? AND instr(tag, '%')"
        return text, self._index.fetch_rows(query, sentence_id)

    def iter_tagged_uses(self, wordnet: WordNet) -> Iterator[TaggedUse]:
        """Yield every use of a sense in `wordnet`. A word with two tags is yielded twice."""
        for document in self.list_documents():
            for tag, sentence, start, end in self.read_tags(document):
                if sense := wordnet.get_sense(tag):
                    yield TaggedUse(sentence[start:end], sentence, start, end, sense)


def find_semcor() -> SemCor | None:
    """Open the installed or previously downloaded SemCor, or return None."""
    source = find_nltk_corpus("semcor") or find_downloaded_corpus("SemCor")
    return _open_semcor(source) if source else None


def load_semcor() -> SemCor:
    """Open the installed SemCor. If there is none, download it into the cache first."""
    return _open_semcor(find_nltk_corpus("semcor") or fetch_corpus("SemCor"))


_open_semcor = cache(SemCor)


def _parse_sentence(markup: str) -> tuple[str, list[tuple[str, int, int]]]:
    """Return the detokenized sentence, and the (tag, start, end) of its tagged tokens."""
    text, tags, omit_space = "", [], True
    for attributes, token in _TOKEN.findall(markup):
        if not (omit_space or _NO_SPACE_BEFORE.fullmatch(token)):
            text += " "
        start, omit_space = len(text), token in _NO_SPACE_AFTER
        text += _QUOTES.get(token) or html.unescape(token).replace("_", " ")
        if " rdf=" in attributes:  # Tagged as another word, such as a name as "person".
            if " pn=" in attributes:
                tags.append((NAME, start, len(text)))
        elif match := _SENSE_TAG.search(attributes):
            lemma = html.unescape(match[1]).lower()
            lexical_senses = re.sub(r"\(\w+\)", "", match[2]).split(";")
            tags += [(f"{lemma}%{suffix}", start, len(text)) for suffix in lexical_senses]
        elif 'cmd="ignore"' in attributes:
            tags.append((FUNCTION_WORD, start, len(text)))
    return text, tags


def _populate_index(directory: Directory, database: sqlite3.Connection) -> None:
    files = {
        f"{part.name}/{file.stem}": file
        for part in directory.iterdir()
        if (part / "tagfiles").exists()
        for file in (part / "tagfiles").iterdir()
        if file.suffix == ".xml"
    }
    if not files:
        raise FileNotFoundError("no tagfiles")
    database.executescript(_SCHEMA)
    rows: list[tuple[str, int | None, int, int, int]] = []
    sort_keys = []
    with progress.track_progress("Indexing SemCor", len(files)) as advance:
        for document, name in enumerate(sorted(files)):
            database.execute("INSERT INTO documents VALUES (?, ?)", (document, name))
            counts = Counter[str]()
            # Permute the documents, because the first ones are all news.
            is_verbs_only, position = (
                name.startswith(VERBS_ONLY_PREFIX),
                document * 7919 % len(files),
            )
            for markup in files[name].read_text(encoding="utf-8").split("<s snum")[1:]:
                text, tags = _parse_sentence(markup)
                cursor = database.execute("INSERT INTO sentences VALUES (NULL, ?)", (text,))
                for tag, start, end in tags:
                    if not (is_verbs_only and tag in (FUNCTION_WORD, NAME)):
                        sort_keys.append((is_verbs_only, counts[tag], position, len(rows)))
                        rows.append((tag, cursor.lastrowid, start, end, document))
                        counts[tag] += 1
            advance(1)
    ranks, counts = [0] * len(rows), Counter[str]()
    for *_, index in sorted(sort_keys):
        ranks[index] = counts[rows[index][0]]
        counts[rows[index][0]] += 1
    ranked_rows = ((*row, rank) for row, rank in zip(rows, ranks, strict=True))
    database.executemany("INSERT INTO tags VALUES (?, ?, ?, ?, ?, ?)", ranked_rows)
    for name, columns in (("tag", "tag, rank"), ("sentence", "sentence"), ("document", "document")):
        database.execute(f"CREATE INDEX by_{name} ON tags ({columns})")
