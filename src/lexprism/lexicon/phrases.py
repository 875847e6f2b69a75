"""Tries of the terms that span several tokens."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from lexprism.lexicon.patterns import ANY_STRING, TokenPatterns

NO_TERM = -1
MASK_BITS = 63
_MAX_JOINED_LETTERS = 16  # per token of segmented text


@dataclass(slots=True)
class _Node:
    term: int = NO_TERM
    children: dict[str, _Node] = field(default_factory=dict)


class PhraseIndex:
    """Phrases by their token patterns.

    `masks` filters the tokens at which a phrase can start. Each first pattern has a bit, which is
    set in its own first mask and in the second mask of each pattern that can follow it.
    """

    def __init__(self) -> None:
        self.masks: dict[str, list[int]] = defaultdict(lambda: [0, 0])
        self._word_root = _Node()  # punctuation between the words is skipped
        self._token_root = _Node()  # the phrase has punctuation of its own
        self._letter_root = _Node()  # one word of a script without spaces
        self._first_pattern_count = 0

    def add_phrase(self, form: TokenPatterns, term: int) -> int:
        """Add a phrase, and return the first term that was added with its patterns."""
        node = self._word_root if form.is_all_words else self._token_root
        for pattern in form.patterns:
            node = node.children.setdefault(pattern, _Node())
        self._add_masks(form.patterns[0], form.patterns[1:2], form.patterns)
        return _set_term(node, term)

    def add_letters(self, letters: Sequence[str], term: int, is_prefix: bool) -> None:
        """Add a word of a script without spaces, so that it matches in any segmentation.

        The trie gets an edge for each run of letters, which leads to the same node as its letters.
        With `is_prefix`, the last token can extend beyond the word.
        """
        nodes = [self._letter_root]
        for letter in letters:
            nodes.append(nodes[-1].children.setdefault(letter, _Node()))
        _set_term(nodes[-1], term)
        edges: list[list[tuple[str, int]]] = [[] for _ in nodes]
        for start, end in combinations(range(len(nodes)), 2):
            if end - start <= _MAX_JOINED_LETTERS:
                run = "".join(letters[start:end])
                nodes[start].children[run] = nodes[end]
                edges[start].append((run, end))
                if is_prefix and start and end == len(letters):
                    _set_term(nodes[start].children.setdefault(run + ANY_STRING, _Node()), term)
                    edges[start].append((run + ANY_STRING, end))
        for first, end in edges[0]:
            self._add_masks(first, [run for run, _ in edges[end]], ())
        self.masks.update({run: self.masks[run] for runs in edges for run, _ in runs})

    def _add_masks(self, first: str, seconds: Iterable[str], others: Iterable[str]) -> None:
        if not self.masks[first][0]:
            self.masks[first][0] = 1 << self._first_pattern_count % MASK_BITS
            self._first_pattern_count += 1
        for second in seconds:
            self.masks[second][1] |= self.masks[first][0]
        self.masks.update({pattern: self.masks[pattern] for pattern in others})

    def create_start_state(self, only_punctuated: bool = False) -> PhraseState:
        """Return the state before a phrase, or before one that has punctuation of its own."""
        if only_punctuated:
            return PhraseState(NO_TERM, [], [self._token_root])
        return PhraseState(NO_TERM, [self._word_root], [self._token_root, self._letter_root], True)


@dataclass(slots=True)
class PhraseState:
    """The trie nodes that some tokens reach, and the best `term` that ends with the last of them.

    `word_nodes` skip punctuation. `transitions` caches the next state by token type.
    """

    term: int
    word_nodes: list[_Node]
    token_nodes: list[_Node]
    is_start: bool = False
    transitions: dict[int, PhraseState] = field(default_factory=dict)

    def advance(self, patterns: Sequence[str], is_word: bool) -> PhraseState:
        """Return the state after a token that matches `patterns`."""
        word_nodes = _find_children(self.word_nodes, patterns)
        token_nodes = _find_children(self.token_nodes, patterns)
        terms = [node.term for node in word_nodes + token_nodes if node.term != NO_TERM]
        if not is_word and not self.is_start:
            word_nodes = self.word_nodes
        if not (word_nodes or token_nodes):
            return NO_PHRASE
        return PhraseState(min(terms, default=NO_TERM), word_nodes, token_nodes)


NO_PHRASE = PhraseState(NO_TERM, [], [])


def _find_children(nodes: list[_Node], patterns: Sequence[str]) -> list[_Node]:
    return [node.children[p] for node in nodes for p in patterns if p in node.children]


def _set_term(node: _Node, term: int) -> int:
    if node.term == NO_TERM:
        node.term = term
    return node.term
