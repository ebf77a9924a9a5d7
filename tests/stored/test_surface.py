"""What a release offered is offered for ever. Additions pass, and removals fail."""

from pathlib import Path

import pytest

from tests.stored import surface

RELEASES = sorted(Path(__file__).parent.glob("surface-*.txt"))


def lost(release, subjects, facts):
    released = [line for line in release.read_text().splitlines() if line.startswith(subjects)]
    assert released
    return sorted(surface.statements(released) - surface.statements(surface.lines(facts)))


@pytest.mark.parametrize("release", RELEASES, ids=lambda file: file.stem)
class TestRelease:
    def test_functions_classes_and_arguments(self, release):
        assert lost(release, "python", surface.python_facts()) == []

    def test_commands_and_flags(self, release):
        assert lost(release, "addcomp", surface.command_facts()) == []

    def test_keys_and_columns(self, release, toured):
        folder, answers = toured
        facts = [*surface.answer_facts(folder, answers), *surface.table_facts(folder)]
        assert lost(release, ("keys", "columns"), facts) == []
