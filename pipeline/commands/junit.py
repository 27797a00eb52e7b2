"""A JUnit file tells a CI server which of the nightly's checks failed. Its text is always English."""

from xml.etree import ElementTree

from msgspec import Struct

from pipeline.commands import console
from pipeline.phrases import NOTHING, Phrase


class Case(Struct):
    suite: str
    name: str
    failure: Phrase = NOTHING


def as_junit(cases: list[Case], warnings: list[str]) -> bytes:
    def counts(among: list[Case]) -> dict[str, str]:
        return {"tests": str(len(among)), "failures": str(sum(bool(case.failure) for case in among))}

    root = ElementTree.Element("testsuites", counts(cases), name="nightly")
    for name in dict.fromkeys(case.suite for case in cases):
        members = [case for case in cases if case.suite == name]
        suite = ElementTree.SubElement(root, "testsuite", counts(members), name=name)
        for case in members:
            element = ElementTree.SubElement(suite, "testcase", classname=name, name=console.plain(case.name))
            if case.failure:
                ElementTree.SubElement(element, "failure", message=console.plain(str(case.failure)))
        if name == "build":
            ElementTree.SubElement(suite, "system-out").text = console.plain("\n".join(warnings))
    ElementTree.indent(root)
    document: bytes = ElementTree.tostring(root, "utf-8", xml_declaration=True)
    return document
