"""What a network method declares its parameters with."""

from genesift.model.parameters import FRACTION, POSITIVE, one_of, parameter, weights_file, whole_number

__all__ = ["FRACTION", "POSITIVE", "one_of", "parameter", "weights_file", "whole_number"]
