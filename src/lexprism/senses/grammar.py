"""English morphology and closed-class word lists for dictionary lookup."""

import re

from lexprism.errors import InputError
from lexprism.senses.dictionary import PARTS_OF_SPEECH


def _parse_words(words: str) -> frozenset[str]:
    return frozenset(words.split())


ADVERBIAL_PARTICLES = _parse_words("apart aside away back down forth forward off out together up")
"""Particles that are rarely prepositions."""
PARTICLES = ADVERBIAL_PARTICLES | _parse_words(
    "about across along around behind by in on over round through"
)
CONNECTIVES = PARTICLES | _parse_words(
    "after against among and as at because before between but during for from if into like of "
    "onto or since than to toward towards under until upon when where which while who with without"
)
"""Prepositions and conjunctions, which terminate the object of a verb."""
NON_OBJECTS = CONNECTIVES | _parse_words(
    "again anyway early here last later now please quickly slowly so then there today tomorrow "
    "tonight too yesterday yet"
)
"""Words that cannot begin the object of a preposition."""
PLACEHOLDERS = dict.fromkeys(_parse_words("your his her its our their"), "my") | dict.fromkeys(
    _parse_words("myself yourself himself herself itself ourselves yourselves themselves"),
    "oneself",
)
"""The placeholder that a pronoun matches in a headword, as in "made up her mind"."""
AUXILIARIES = _parse_words("am are be do does has is was")
FUNCTION_WORDS = _parse_words(
    "a amid amidst amongst an and anybody anyone anything at because could during everybody "
    "everyone everything for from he her hers herself him himself his i if into it its itself lest "
    "me my myself nor of onto or our ours ourselves shall she should than the their theirs them "
    "themselves these they those to toward towards unless until upon us versus we whereas whether "
    "which who whom whose with would you your yours yourself yourselves"
)
"""Words that WordNet lists only through a homograph, such as "he" (helium) or "lest" (L + est)."""
NEVER_NOUNS = AUXILIARIES | _parse_words("as in no so")
"""Words whose nouns in WordNet are symbols or abbreviations, such as "in" (indium)."""
GRAMMATICAL = (
    FUNCTION_WORDS
    | (CONNECTIVES - ADVERBIAL_PARTICLES)
    | _parse_words("can may might mine must so will")
)
"""Words whose most frequent use WordNet does not list."""
CLITICS = _parse_words("s d ll m re ve")
"""The endings that follow an apostrophe in a possessive or a contraction."""
CONTRACTION_HOSTS = FUNCTION_WORDS | _parse_words("here how let that there what when where why")

_SUFFIXES = {
    "noun": "s: ses:s ves:f xes:x zes:z ches:ch shes:sh men:man ies:y",
    "verb": "s: ies:y es:e es: ed:e ed: ing:e ing:",
    "adjective": "er: est: er:e est:e",
}
_SUFFIX_RULES = [
    (*rule.split(":"), pos) for pos, rules in _SUFFIXES.items() for rule in rules.split()
]
_MIN_BASE_LENGTH = {"noun": 2, "verb": 2, "adjective": 3}
_IRREGULAR = {
    "verb": """
    arise:arose:arisen awake:awoke:awoken be:am:is:are:was:were:been bear:bore:borne:born
    beat:beaten become:became begin:began:begun bend:bent bind:bound bite:bit:bitten bleed:bled
    blow:blew:blown break:broke:broken breed:bred bring:brought build:built burn:burnt buy:bought
    catch:caught choose:chose:chosen cling:clung come:came creep:crept deal:dealt die:dying dig:dug
    do:did:done draw:drew:drawn dream:dreamt drink:drank:drunk drive:drove:driven eat:ate:eaten
    fall:fell:fallen feed:fed feel:felt fight:fought find:found flee:fled fling:flung
    fly:flew:flown forbid:forbade:forbidden forget:forgot:forgotten forgive:forgave:forgiven
    freeze:froze:frozen get:got:gotten give:gave:given go:went:gone grind:ground grow:grew:grown
    hang:hung have:has:had hear:heard hide:hid:hidden hold:held keep:kept kneel:knelt
    know:knew:known lay:laid lead:led leap:leapt learn:learnt leave:left lend:lent
    lie:lay:lain:lying light:lit lose:lost make:made mean:meant meet:met pay:paid ride:rode:ridden
    ring:rang:rung rise:rose:risen run:ran say:said see:saw:seen seek:sought sell:sold send:sent
    shake:shook:shaken shine:shone shoot:shot show:shown shrink:shrank:shrunk sing:sang:sung
    sink:sank:sunk sit:sat slay:slew:slain sleep:slept slide:slid speak:spoke:spoken speed:sped
    spend:spent spill:spilt spin:spun spit:spat spring:sprang:sprung stand:stood
    steal:stole:stolen stick:stuck sting:stung stink:stank:stunk strike:struck:stricken
    swear:swore:sworn sweep:swept swim:swam:swum swing:swung take:took:taken teach:taught
    tear:tore:torn tell:told think:thought throw:threw:thrown tie:tying understand:understood
    wake:woke:woken wear:wore:worn weave:wove:woven weep:wept win:won wind:wound
    withdraw:withdrew:withdrawn write:wrote:written
    """,
    "noun": """
    child:children criterion:criteria datum:data foot:feet goose:geese index:indices knife:knives
    life:lives louse:lice matrix:matrices medium:media mouse:mice ox:oxen person:people
    phenomenon:phenomena stimulus:stimuli tooth:teeth wife:wives
    """,
    "adjective": "bad:worse:worst far:farther:farthest:further:furthest good:better:best",
}
_IRREGULAR_BASE_FORMS = {
    form: (base, pos)
    for pos, entries in _IRREGULAR.items()
    for base, *forms in (entry.split(":") for entry in entries.split())
    for form in forms
}
_SPELLING_RULES = (
    (r"([b-df-hj-np-tvz])\1(ed|ing)$", r"\1", "verb"),
    (r"([b-df-hj-np-tvz])\1(er|est)$", r"\1", "adjective"),
    (r"ied$", "y", "verb"),
    (r"i(er|est)$", "y", "adjective"),
    (r"ses$", "sis", "noun"),
)
_TAGS = {
    "noun": "n propn nn nns nnp nnps",
    "verb": "v aux vb vbd vbg vbn vbp vbz",
    "adjective": "a s j adj jj jjr jjs",
    "adverb": "r adv rb rbr rbs",
    "interjection": "intj uh",
    None: "adp cconj conj det num part pron prt punct sconj sym x cc cd dt in md prp rp to",
}
_POS_OF_TAG = {tag: pos for pos, tags in _TAGS.items() for tag in (pos or "", *tags.split())}


def list_regular_base_forms(word: str) -> list[tuple[str, str]]:
    """Return `word` in each part of speech, and its stems under the rules of WordNet's `morphy`.

    >>> [form for form, pos in list_regular_base_forms("baking") if pos == "verb"]
    ['baking', 'bake', 'bak']
    """
    forms = [(word, pos) for pos in PARTS_OF_SPEECH]
    if word.endswith("ss"):  # "boss" is not the plural of "Bos".
        return forms
    for suffix, replacement, pos in _SUFFIX_RULES:
        if word.endswith(suffix):
            base = word.removesuffix(suffix) + replacement
            if len(base) >= _MIN_BASE_LENGTH[pos]:
                forms.append((base, pos))
    return forms


def guess_base_forms(word: str) -> list[tuple[str, str]]:
    """Return the regular base forms and common exceptions, for a dictionary that lists none.

    >>> ("catch", "verb") in guess_base_forms("caught")
    True
    >>> ("stan", "verb") in guess_base_forms("stanning")
    True
    """
    respelled = [(re.sub(pattern, new, word), pos) for pattern, new, pos in _SPELLING_RULES]
    irregular = [_IRREGULAR_BASE_FORMS[word]] if word in _IRREGULAR_BASE_FORMS else []
    return list(dict.fromkeys(list_regular_base_forms(word) + respelled + irregular))


def parse_pos(tag: str | None) -> str | None:
    """Return the part of speech for a name or a WordNet, Universal or Penn tag, or None for any.

    >>> parse_pos("VBD"), parse_pos("Adj."), parse_pos("DET")
    ('verb', 'adjective', None)
    """
    name = (tag or "").strip(" .").lower()
    if name not in _POS_OF_TAG:
        raise InputError(
            f"pos={name[:40]!r} is not a part of speech. Use {', '.join(PARTS_OF_SPEECH)}, "
            "or omit it."
        )
    return _POS_OF_TAG[name]
