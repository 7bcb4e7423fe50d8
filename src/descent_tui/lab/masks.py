"""What can be kept from view, and what would give each thing away."""

from functools import cache

# Whoever sees one of the later things could read the earlier one off it.
_GIVEN_AWAY_BY = {
    "prediction": ("error",),
    "error": ("square", "product"),
    "square": ("loss",),
    "loss": ("verdict",),
    "product": ("gradient",),
    "gradient": ("update",),
    "update": (),
    "future": (),
    "ratio": (),
    "optimum": (),
    "limit": (),
    "cure": (),
    "verdict": (),
    "training": ("future", "verdict"),
    "loop": (),
}
MASKS = tuple(_GIVEN_AWAY_BY)


@cache
def closure(names: frozenset[str]) -> frozenset[str]:
    """The things named, and all that would give them away."""
    return names.union(*(closure(frozenset(_GIVEN_AWAY_BY[name])) for name in names))


@cache
def asked_closure(names: frozenset[str]) -> frozenset[str]:
    """An open question about this update is also answered by the next one, and by a nudge."""
    names = closure(names)
    if "update" in names or "loss" in names:
        names |= {"future", "verdict"}
    return names | {"ratio"} if "gradient" in names or "loss" in names else names
