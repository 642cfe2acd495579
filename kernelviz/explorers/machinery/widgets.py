"""ipywidgets' sliders and list, made safe for a change of limits and value together."""

from typing import Any

import ipywidgets


class _LimitsFirst(ipywidgets.Widget):
    """The browser applies a message key by key, and cuts a value down to the limits that it has.

    ipywidgets sends the keys in the order of a set, which differs from kernel to kernel.
    """

    def get_state(self, *args: Any, **kwargs: Any) -> dict[str, Any]:
        state = super().get_state(*args, **kwargs)
        return {key: state[key] for key in sorted(state, key=("value", "index").__contains__)}


class IntSlider(_LimitsFirst, ipywidgets.IntSlider):
    pass


class FloatSlider(_LimitsFirst, ipywidgets.FloatSlider):
    pass


class FloatLogSlider(_LimitsFirst, ipywidgets.FloatLogSlider):
    pass


class SelectionSlider(_LimitsFirst, ipywidgets.SelectionSlider):
    pass


class Dropdown(_LimitsFirst, ipywidgets.Dropdown):
    pass
