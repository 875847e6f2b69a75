from .constructs.discovery import discover as discover
from .constructs.sampling import sample as sample
from .constructs.training import train as train
from .constructs.validation import validate as validate
from .models.tuning.finetune import finetune as finetune
from .workbench.audit import audit as audit
from .workbench.expansion import expand as expand
