"""Why the Nyström method can beat random Fourier features, with every step of the proof computed.

The public names stand in `__init__.pyi`. Each is imported on first use, so the command and the
Jupyter server start quickly.
"""

import lazy_loader

__getattr__, __dir__, _names = lazy_loader.attach_stub(__name__, __file__)
__all__ = [name for name in _names if name not in ("exercises", "explorers", "figures")]
