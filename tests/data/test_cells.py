import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kviz.data.cells import format_number, parse_number


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("+1", 1),
        ("9.0000000e+00", 9),
        ("１２．５", 12.5),
        ("−2", -2),
        ("(2.5)", -2.5),
        ("2.5-", -2.5),
        ("12,5", 12.5),
        ("0,697", 0.697),
        ("1,234.5", 1234.5),
        ("1.234,5", 1234.5),
        ("1 234,5", 1234.5),
        ("1,234,567", 1234567),
        ("1.234.567", 1234567),
        ("1'234", 1234),
        ("12%", 0.12),
        ("-$5", -5),
        ("5 €", 5),
        ("1,5E-3", 0.0015),
        ("-Inf", -math.inf),
    ],
)
@pytest.mark.parametrize("decimal_comma", [False, True])
def test_numbers_as_people_write_them(text, number, decimal_comma):
    assert parse_number(text, decimal_comma) == number


def test_only_three_digits_after_a_mark_depend_on_the_convention():
    assert (parse_number("1,234"), parse_number("1.234")) == (1234, 1.234)
    assert (parse_number("1,234", True), parse_number("1.234", True)) == (1.234, 1234)


@pytest.mark.parametrize(
    "text", ["", "1_000", "2024-01-02", "1.2.3", "01.02.2024", "12 kg", "1,2,3", "1 2", "$a$"]
)
def test_what_is_no_number(text):
    assert math.isnan(parse_number(text))


@given(st.floats(allow_nan=False))
def test_a_formatted_number_reads_back(number):
    assert parse_number(format_number(number)) == number
