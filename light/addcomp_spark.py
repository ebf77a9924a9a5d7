"""`import addcomp_spark` under the light install, whose code lies in addcomp_model/.

So the two distributions share no file. If both are installed, Python prefers the full package to this module.
"""

import addcomp_model

__version__ = addcomp_model.__version__
__path__ = addcomp_model.__path__  # This makes the module a package, with the same sub-modules.

from addcomp_spark.errors import InputError
from addcomp_spark.loading import load_model
from addcomp_spark.model.model import Model
from addcomp_spark.model.segmenter import Segmenter

__all__ = ["InputError", "Model", "Segmenter", "load_model"]
