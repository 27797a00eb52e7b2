"""What is odd in a DES, but does not stop a build."""

from collections.abc import Iterator

from pipeline.findings import Finding
from pipeline.games.base import AssetFiles
from pipeline.games.meteor import modes
from pipeline.games.meteor.formats import des


def of_des(files: AssetFiles, described: des.Description, objects: list[str]) -> list[Finding]:
    return [*_disagreements(files, described, objects), *_tickets(described, files.parts["des"].label)]


def _disagreements(files: AssetFiles, described: des.Description, objects: list[str]) -> Iterator[Finding]:
    file, entries = files.parts["des"].label, described.entries[: described.mesh_count]
    remedy = "Add dummies only at the end, or export both files from one scene."
    if len(entries) != len(objects):
        # Stock weapons have spare entries, and draw well with them.
        harmless = files.kind == "model" and len(entries) > len(objects)
        message = f"It describes {len(entries)} meshes, but {files.main.label} holds {len(objects)}."
        consequence = "The spare entries are empty." if harmless else "Meshes may get another's pivot and keys."
        yield Finding("warning" if harmless else "error", "des-mismatch", file, 1, message, consequence, remedy, file)
    elif files.kind == "stage":  # In most fan models the names differ, and no harm comes of it.
        pairs = [
            (entry, name) for entry, name in zip(entries, objects, strict=True) if entry.name.lower() != name.lower()
        ]
        if pairs:
            entry, name = pairs[0]
            message = f'"{entry.name}" stands where {files.main.label} has "{name}"; {len(pairs)} names differ in all.'
            consequence = "They are paired by position, so a mesh may get another's pivot and keys."
            yield Finding("warning", "des-mismatch", file, entry.line, message, consequence, remedy, file)


def _tickets(described: des.Description, file: str) -> Iterator[Finding]:
    valid = {str(number).lstrip("0") for number in range(len(modes.MODES) + 1)}
    for entry in described.entries:
        for word in modes.ticket_words(entry.custom.get("ticket", "")):
            if word.lstrip("0") not in valid:
                message = f'{entry.name} has the ticket "{word}", which is no mode.'
                consequence, remedy = "It is absent from the mode that was meant.", "Use numbers from 0 to 6."
                yield Finding("error", "bad-ticket", file, entry.key_lines["ticket"], message, consequence, remedy)
