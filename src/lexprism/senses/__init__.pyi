from .definer import Definer as Definer
from .dictionary import Sense as Sense
from .glossary import Glossary as Glossary
from .results import Definition as Definition
from .results import RankedSense as RankedSense
from .shortcuts import define as define
from .shortcuts import define_table as define_table
from .shortcuts import same_sense as same_sense
