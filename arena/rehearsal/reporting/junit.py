"""A rehearsal as JUnit XML: a suite for each agent, and a case for each call."""

from collections.abc import Sequence
from xml.etree import ElementTree

from arena.base.terminal import printable
from arena.rehearsal.journal import transcript
from arena.rehearsal.result import Result

_COUNTS = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}


def junit(results: Sequence[Result]) -> str:
    root = ElementTree.Element("testsuites", name="Simulated calls")
    suites = {
        agent: ElementTree.SubElement(root, "testsuite", name=f"{agent} (simulated callers)")
        for agent in dict.fromkeys(result.agent for result in results)
    }
    for result in results:
        name = printable(f"{result.variant}, {result.condition}, trial {result.trial}")
        case = ElementTree.SubElement(suites[result.agent], "testcase", name=name)
        case.attrib |= {
            "classname": f"{result.agent}.{result.scenario}",
            "time": f"{result.seconds:.1f}",
        }
        reasons = printable("; ".join(result.verdict.reasons if result.verdict else ()))
        if result.left_out == "unverifiable":
            ElementTree.SubElement(case, "error", message=reasons)
        elif result.left_out:
            why = ", ".join([result.left_out, *result.caller_faults])
            ElementTree.SubElement(case, "skipped", message=why)
        elif not result.success:
            kinds = ", ".join(result.agent_faults)
            ElementTree.SubElement(case, "failure", type=kinds, message=reasons)
        ElementTree.SubElement(case, "system-out").text = transcript(result)
    for group in (root, *suites.values()):
        group.attrib |= {key: str(len(list(group.iter(tag)))) for key, tag in _COUNTS.items()}
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, "unicode")}\n'
