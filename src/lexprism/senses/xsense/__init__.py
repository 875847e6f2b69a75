"""xSense (Chang, Chi, Tsai and Chen): a word's sparse dimensions, and a generated definition.

Only `train` needs torch.
"""

import lazy_loader

# The exports are listed in __init__.pyi, and each is imported on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
