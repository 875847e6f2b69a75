from .dimensions import Dimension as Dimension
from .evaluation import evaluate as evaluate
from .model import Account as Account
from .model import Model as Model
from .model import load_model as load_model
from .recipe import Recipe as Recipe
from .training import train as train
