"""Files that are not used because another of the same name comes first. That must not pass in silence."""

from codecs import BOM_UTF8

from xxhash import xxh3_128_hexdigest

from pipeline.engine.steps import Job
from pipeline.findings import Finding, listed
from pipeline.io.sources import Source


def digest_of_words(job: Job, source: Source) -> str:
    """git and editors change line ends, and such a copy is still the same file."""
    return xxh3_128_hexdigest(b" ".join(job.read(source).removeprefix(BOM_UTF8).split()))


def is_of_a_mod(source: Source) -> bool:
    return source.root == "raw" and bool(source.stored_at)


def differing_copy(used: Source, others: list[Source]) -> Finding:
    names = listed(f"the mod's {other.label}" if is_of_a_mod(other) else other.label for other in others)
    if not any(map(is_of_a_mod, others)):
        remedy = "Delete the copy that you do not need."
    elif used.entry:
        remedy = f"To use the mod's file, put it in a folder called {used.path.rpartition('.')[0]}."
    else:
        remedy = f"To use the mod's file, move it to {used.label} inside the mod."
    return Finding(
        "warning", "differing-copy", used.label, None, f"It differs from {names}.", "This one is used.", remedy
    )
