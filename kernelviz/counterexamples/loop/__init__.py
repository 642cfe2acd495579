"""The one search loop. It knows cases and judges only by their interfaces, in `case.py`."""
