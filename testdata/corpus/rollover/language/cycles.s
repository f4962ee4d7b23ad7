// cycles has no body here: the package is only analyzed.
