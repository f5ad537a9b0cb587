"""Zero-width joiners are letters, but the library takes them for spaces.

So dictionaries, and the text that goes to the library, hold other invisible characters in their
place. Those have the same length, which keeps offsets true.
"""

_NON_JOINER, _JOINER = "\u200c", "\u200d"
_FOR_NON_JOINER, _FOR_JOINER = "\u2063", "\u2064"


def hide_joiners(text: str) -> str:
    return text.replace(_NON_JOINER, _FOR_NON_JOINER).replace(_JOINER, _FOR_JOINER)


def restore_joiners(text: str) -> str:
    return text.replace(_FOR_NON_JOINER, _NON_JOINER).replace(_FOR_JOINER, _JOINER)
