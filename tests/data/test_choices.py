"""Choosing the features, the label, the classes and the scores."""

import math

import pytest

from kviz.data.points import choose_points, choose_test_points
from kviz.data.scores import choose_scores, score_names
from kviz.data.table_files import read_table
from kviz.errors import ChoiceNeeded, KvizError

A, B, C = [1.5, 2.5, 0.5, 4.5, 3.25, 9], [7, 3.5, 2, 8, 1, 4], [0.1, 0.7, 0.3, 0.2, 0.9, 0.6]
BITS, KINDS = [0, 1, 1, 0, 1, 0], ["oak", "Elm", "ash", "OAK", "elm", "ash"]


def table(**columns):
    rows = [columns, *zip(*columns.values(), strict=True)]
    return read_table("\n".join(",".join(map(str, row)) for row in rows).encode())


def asked(choose, *arguments):
    with pytest.raises(ChoiceNeeded) as caught:
        choose(*arguments)
    return caught.value.argument, caught.value.options


def test_the_first_two_sensible_columns_are_the_features_and_the_notes_say_so():
    data = choose_points(table(user_id=[9, 4, 7, 12, 30, 2], year=[2020] * 6, a=A, b=B, c=C, bought=BITS))
    assert (data.feature_names, data.label_name) == (("a", "b"), "bought")
    assert all(f"“{name}”" in " ".join(data.notes) for name in ("user_id", "a", "b", "c", "bought"))


def test_features_may_be_given_by_name_in_any_case_by_position_or_one_alone():
    source = table(a=A, b=B, c=C, bought=BITS)
    for features in ([" C", "A"], [2, 0]):
        assert choose_points(source, features).feature_names == ("c", "a")
    assert choose_points(source, ["c", None]).feature_names == ("c", "b")
    assert choose_points(source, [None, "a"]).feature_names == ("b", "a")


def test_serial_numbers_and_codes_give_way_to_measurements():
    rows = [f"{842_000 + i * i * 37},{i % 3},{i / 7},{i * 5 % 11 / 3},{i % 2}" for i in range(30)]
    assert choose_points(read_table("\n".join(rows).encode())).feature_names == ("column 3", "column 4")


def test_a_run_of_whole_numbers_is_a_feature_when_there_is_no_other():
    assert choose_points(table(day=range(6), b=B, bought=BITS)).feature_names == ("day", "b")


@pytest.mark.parametrize(
    ("columns", "label"),
    [
        ({"gender": "MFFMMF", "a": A, "b": B, "bought": BITS}, "bought"),
        ({"bought": BITS, "a": A, "b": B, "gender": "MFFMMF"}, "bought"),
        ({"a": A, "truth": BITS, "b": B, "predicted": BITS[::-1]}, "truth"),
        ({"a": A, "b": B, "smoker": BITS[::-1], "ill": BITS, "pred_ill": BITS}, "ill"),
        ({"x": [1, 2, 3, 1, 2, 5], "y": [1, 1, 4, 4, 2, 2], "side": BITS}, "side"),
    ],
)
def test_the_label_is_found(columns, label):
    assert choose_points(table(**columns)).label_name == label


def test_a_label_in_doubt_is_asked_for_unless_the_positive_class_tells():
    source = table(a=A, hand="LRLRLL", eye="BBGGBG", b=B)
    assert asked(choose_points, source) == ("label", ("hand", "eye"))
    assert choose_points(source, positive="g").label_name == "eye"


@pytest.mark.parametrize(
    "names", [("0", "1"), ("-1", "1"), ("1", "2"), ("No", "Yes"), ("not spam", "spam"), ("-", "+")]
)
def test_the_larger_number_or_the_word_for_yes_is_positive(names):
    data = choose_points(table(a=A, b=B, kind=[names[bit] for bit in BITS]))
    assert data.class_names == names
    assert data.y.tolist() == [2 * bit - 1 for bit in BITS]


def test_with_three_classes_the_user_picks_a_pair_or_one_against_the_rest():
    source = table(a=A, b=B, tree=KINDS)
    assert asked(choose_points, source) == ("positive", ("ash", "Elm", "oak"))
    rest, pair = choose_points(source, positive="elm"), choose_points(source, positive="elm", negative="oak")
    assert (rest.class_names, rest.y.tolist()) == (("the rest", "Elm"), [-1, 1, -1, -1, 1, -1])
    assert (pair.class_names, pair.y.tolist()) == (("oak", "Elm"), [-1, 1, -1, 1])
    assert "lines 4 and 7" in pair.notes[-1]


@pytest.mark.parametrize(
    ("choices", "cause"),
    [
        ({"features": ["a", "z"]}, "no column “z”"),
        ({"features": ["a"]}, "two features"),
        ({"features": ["a", "tree"]}, "holds no numbers"),
        ({"features": ["a", "b"], "label": "a"}, "is the label"),
        ({"positive": "fir"}, "no class “fir”"),
        ({"positive": "oak", "negative": "Oak"}, "both positive and negative"),
    ],
)
def test_a_bad_choice_is_explained(choices, cause):
    with pytest.raises(KvizError, match=cause):
        choose_points(table(a=A, b=B, tree=KINDS), **choices)


def test_a_test_file_follows_the_training_file_whatever_its_order():
    like = choose_points(table(a=A, b=B, tree=KINDS), positive="elm", negative="oak")
    test = choose_test_points(table(TREE=KINDS, b=B, c=C, a=A), like)
    assert (test.X.tolist(), test.y.tolist()) == (like.X.tolist(), like.y.tolist())
    assert choose_test_points(read_table(b"1.5,2,elm\n3,4.5,oak\n"), like).y.tolist() == [1, -1]
    with pytest.raises(KvizError, match="lacks “b”"):
        choose_test_points(table(a=A, c=C, tree=KINDS), like)
    with pytest.raises(KvizError, match="same column names"):  # a header, although it starts with "column"
        choose_test_points(table(a=A, c=C, **{"column type": KINDS}), like)


def test_rows_without_a_score_are_counted_and_infinite_scores_kept():
    found = choose_scores(table(label=BITS, score=["inf", "", "NA", "-inf", 1, 2]))
    assert found.scores.tolist() == [math.inf, -math.inf, 1, 2]
    assert found.rows.tolist() == [0, 3, 4, 5]
    assert "Dropped 2 rows" in found.notes[-1]


def test_the_positive_class_of_a_score_table_is_never_a_silent_guess():
    source = table(state=["ill", "ill", "well", "well", "well"], p=[0.9, 0.4, 0.6, 0.3, 0.1])
    assert asked(choose_scores, source) == ("positive", ("ill", "well"))
    assert choose_scores(source, positive="well").y.tolist() == [-1, -1, 1, 1, 1]


def test_of_a_column_for_each_class_the_positive_one_is_the_score():
    source = table(y_true=BITS, y_pred=BITS[::-1], prob_0=A, prob_1=C)
    assert [choose_scores(source, positive=value).score_name for value in (0, 1)] == ["prob_0", "prob_1"]


def test_between_two_models_the_user_chooses():
    source = table(id=range(6), label=BITS, score_1=A, score_2=B)
    assert asked(choose_scores, source) == ("score", ("score_1", "score_2"))
    assert "id" not in score_names(source)


@pytest.mark.parametrize("name", ["label", "sick"])
def test_one_class_is_named_as_the_cause(name):
    with pytest.raises(KvizError, match="only one class"):
        choose_scores(table(**{name: [0, 0, 0], "score": [0.1, 0.5, 0.3]}))
