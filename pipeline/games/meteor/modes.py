"""This module lists the game's modes in the order of their numbers, and reads the tickets that name them."""

MODES = ("free-for-all", "escort", "siege", "assassination", "team-deathmatch", "story")


def offered(bits: int) -> list[str]:
    return [mode for index, mode in enumerate(MODES) if bits >> index & 1]


def default(modes: list[str]) -> str | None:
    return "story" if "story" in modes else next(iter(modes), None)


def ticket_words(ticket: str) -> list[str]:
    return ticket.translate(str.maketrans(",;，、", "    ")).split()


def of_ticket(ticket: str | None) -> tuple[str, ...] | None:
    """Returns the modes that a ticket names, or None for every mode if it is empty. The number 0 names no mode."""
    words = [word.lstrip("0") for word in ticket_words(ticket or "")]
    return tuple(mode for number, mode in enumerate(MODES, 1) if str(number) in words) if words else None
