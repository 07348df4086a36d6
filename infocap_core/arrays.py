"""Names for the array types that the package passes around."""

import numpy as np
from numpy.typing import NDArray

FloatArray = NDArray[np.float64]
Float32Array = NDArray[np.float32]
Int8Array = NDArray[np.int8]
IntArray = NDArray[np.int64]
BoolArray = NDArray[np.bool_]
