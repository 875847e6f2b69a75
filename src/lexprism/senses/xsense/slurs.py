"""A blocklist of slurs and obscenities, which a model neither displays nor generates."""

import codecs
import re

# The lists are encoded in ROT13.
_BLOCKLIST = """
    arteb artebvq arterff avt avttn avttnm avttre bevragny cbbs cbbsgre cevpx chffl chffvrf cnxv
    cvff cvffrq cvffvat cvpxnavaal dhrre enturnq ergneq ergneqrq erqarpx erqfxva fcnfgvp fcnm
    fcvp fdhnj fnzob furznyr fvffl fxnax fyhg fyhggl gbjryurnq genaal genaavrf gjng gubg gvg
    gvggvrf jbc jbt jnax jnaxre jrgonpx juber juvgrl lvq nany nefr nefrubyr nff nffubyr nob obbo
    ohyyfuvg onfgneq ornare ovgpu ovgpul ovgpuvat ovzob oybjwbo pbba pbbyvr pbpx pbpxfhpxre
    pevccyr phag phz puvanzna puvax qbhpur qbhpuront qhzonff qlxr qnexl qnexvr qntb qvpx
    qvpxurnq qvyqb rfxvzb snt snttbg tbbx tevatb tlc tlcfl tlcfvrf ubaxl ubbxre ubr ubzb
    unys-oerrq vawha wnc wvmm xenhg xnssve xvxr yvogneq zbatbybvq zhynggb zvqtrg zvys
"""
_PATTERN = re.compile(
    codecs.decode(
        f"(?:{'|'.join(_BLOCKLIST.split())})(?:f|'f)?|artebrf|ovgpurf|nffrf|.*(?:shpx|fuvg).*",
        "rot13",
    )
)
_EXPLICIT_STEMS = """
    znfgheong cbea betnfz rebgvp cravf intva pyvgbe rwnphyng travgny ubeal obbovr ohfgl
    avccyr gbcyrff ahqr frzra srgvfu uragnv unaqwbo vaprfg crqbcuvy cnrqbcuvy rerpgvba
"""
_EXPLICIT = tuple(codecs.decode(_EXPLICIT_STEMS, "rot13").split())


def is_slur(word: str) -> bool:
    """Return whether the lowercase `word` is on the blocklist, or is the plural of an entry.

    >>> is_slur("bass"), is_slur("spices")
    (False, False)
    """
    return _PATTERN.fullmatch(word) is not None


def is_displayable(word: str) -> bool:
    """Return whether `word` can label a dimension: it is neither a slur nor sexually explicit.

    >>> is_displayable("peninsula")
    True
    """
    return not (is_slur(word) or word.startswith(_EXPLICIT))
