from .analysis.comparing.comparison import compare as compare
from .analysis.models.readable import ReadableModel as ReadableModel
from .errors import LexprismError as LexprismError
from .errors import LexprismWarning as LexprismWarning
from .lexicon import Lexicon as Lexicon
from .scoring import Scorer as Scorer
from .senses import define as define
