from . import operators as operators
