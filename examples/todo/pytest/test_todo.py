"""Tests of TODO.COM in Python. Run ../check first, which builds it."""

from collections.abc import Callable

import pytest

Machine = Callable[[str], str]


@pytest.mark.parametrize("count", [0, 1, 18])
def test_the_items_that_are_added_are_listed(b800: Machine, count: int) -> None:
    b800("include ../tests/start.inc")
    for number in range(count):
        b800("key a")
        b800(f'type "Item {number}\\r"')
        b800(f'wait "[ ] Item {number}"')
    assert b800("text -").count("[ ] Item") == count
    assert int(b800("peek count 1"), 16) == count


def test_a_check_that_fails_shows_the_screen(b800: Machine) -> None:
    b800("include ../tests/start.inc")
    with pytest.raises(pytest.fail.Exception, match="Nothing to do"):
        b800('expect "Water the plants"')
