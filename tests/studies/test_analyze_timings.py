"""All times here are made up. No test has access to a database."""

import json
from io import StringIO
from random import Random

import pytest
from django.core.management import CommandError, call_command

HEADER = "editor,article,condition,edit_seconds"
RATIOS = {"long": 1, "fits": 0.5, "none": 2}
noise = Random(0).uniform
ROWS = [
    f"編集{e},a{a},{condition},{(10 + e) * (2 + a) * RATIOS[condition] * noise(1, 1.05):.2f}"
    for e in range(6)
    for a in range(12)
    for condition in [list(RATIOS)[(e + a) % 3]]
]


@pytest.fixture
def analyze(tmp_path):
    def run(lines, *flags, encoding="utf-8", baseline="long"):
        path, out, run.errors = tmp_path / "times.csv", StringIO(), StringIO()
        path.write_bytes("\r\n".join(lines).encode(encoding))
        arguments = (path, "--baseline", baseline, *flags)
        call_command("analyze_timings", *arguments, stdout=out, stderr=run.errors)
        return json.loads(out.getvalue())["comparisons"] if flags else out.getvalue()

    return run


def test_each_condition_is_compared_with_the_baseline(analyze):
    found = analyze([HEADER, *ROWS], "--json")
    assert {c["condition"]: round(c["ratio"], 1) for c in found} == {"fits": 0.5, "none": 2}
    assert all(c["low"] < RATIOS[c["condition"]] < c["high"] for c in found)
    assert "“fits” took 50% less time than “long”." in analyze([HEADER, *ROWS])


@pytest.mark.parametrize(
    ("lines", "encoding"),
    [
        ([HEADER, *ROWS[::-1]], "cp932"),
        (
            ["Times, March", "", "Editor, Article, Condition, Edit Seconds", ",,,", *ROWS],
            "utf-8-sig",
        ),
        ([line.replace(",", "\t") for line in (HEADER, *ROWS)], "utf-16"),
        ([line.replace(",", ";").replace(".", ",") for line in (HEADER, *ROWS)], "utf-8"),
        ([HEADER, *ROWS[:9], HEADER, *ROWS[9:]], "utf-8"),
        ([f"{HEADER},note", *(f'{row},"a,\n""b"""' for row in ROWS)], "utf-8"),
    ],
)
def test_the_way_a_file_was_saved_changes_nothing(analyze, lines, encoding):
    [expected, found] = (
        [c[name] for c in comparisons for name in ("ratio", "low", "high")]
        for comparisons in (
            analyze([HEADER, *ROWS], "--json"),
            analyze(lines, "--json", encoding=encoding),
        )
    )
    assert found == pytest.approx(expected)


def test_rows_that_do_not_count_are_left_out_and_reported(analyze):
    extra = ["x,a1,fits,900,too-long,", "x,a2,fits,900,,practice", "x,a3,fits,0", "x,a4,fits,NA"]
    expected = analyze([HEADER, *ROWS], "--json")
    assert analyze([f"{HEADER},excluded,purpose", *ROWS, *extra], "--json") == expected
    assert analyze.errors.getvalue().splitlines() == [
        "Rows left out (excluded: too-long): 1",
        "Rows left out (practice): 1",
        "Rows left out (no time): 2",
    ]


def test_slots_are_analysed_apart_and_a_thin_one_gets_a_message(analyze):
    rows = [*(f"{row},17" for row in ROWS), *(f"{row},54" for row in ROWS[:12])]
    found = analyze([f"{HEADER},slot", *rows], "--json")
    assert [(c["slot"], c["ratio"] is None) for c in found[::2]] == [("17", False), ("54", True)]
    assert "at least 3 editors" in found[-1]["message"]


def test_a_design_with_one_condition_for_each_article_says_what_it_assumes(analyze):
    rows = [
        f"e{e},a{a},{'fits' if a % 2 else 'long'},{noise(9, 11)}"
        for e in range(4)
        for a in range(8)
    ]
    assert "only if they were allotted to the conditions at random" in analyze([HEADER, *rows])
    assert "at random" not in analyze([HEADER, *ROWS])


def test_ratings_that_never_vary_within_a_condition_get_no_interval(analyze):
    rows = [f"{row},{4 + ('long' in row)},{noise(1, 5)}" for row in ROWS]
    found = analyze([f"{HEADER},draft_readability,final_readability", *rows], "--json")
    assert list(found[0]["differences"]) == ["final_readability"]


def test_getting_faster_with_practice_is_not_taken_for_an_effect(analyze):
    rows = [
        f"e{e},a{(n + e) % 12},{'fits' if n >= 4 + e % 3 else 'long'},{60 / (n + 1) ** 0.5},{n}"
        for e in range(6)
        for n in range(12)
    ]
    assert analyze([f"{HEADER},other", *rows], "--json")[0]["ratio"] < 0.7
    assert analyze([f"{HEADER},order", *rows], "--json")[0]["ratio"] == pytest.approx(1)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([], "no column called editor, article, condition, edit_seconds"),
        (["editor,article,condition,time", *ROWS], "no column called edit_seconds"),
        ([HEADER], "two conditions with times are needed"),
        ([HEADER, *ROWS[:12]], "Too little data: each condition needs at least 3 editors"),
        ([HEADER, *(row.replace("long", "over") for row in ROWS)], "It has fits, none, over"),
        ([HEADER, "e,a,long,1:30", *ROWS], 'line 2: "edit_seconds" is "1:30"'),
        ([HEADER, "e,a,long,-3", *ROWS], "line 2: .* 0 or more"),
        ([HEADER, "e,a,long,inf", *ROWS], "line 2: .* 0 or more"),
        (
            [HEADER, *ROWS, "e,a,Ｌong,3"],
            "line 74: the condition is 'Ｌong' here, and 'long' on line 2",
        ),
        ([f"{HEADER},final_readability", "e,a,long,3,99"], "line 2: .* from 1 to 5"),
        (
            [
                HEADER,
                *(
                    f"e{n // 6},a{n % 6},{'long' if n % 2 else 'fits'},{5 + n // 6}"
                    for n in range(18)
                ),
            ],
            "Too little data",
        ),
        ([HEADER, ",a,long,3", *ROWS], 'line 2: "editor" is empty'),
        ([HEADER, "e,a,long,12,5", *ROWS], "line 2: there are 5 cells"),
        ([HEADER, 'e,a,long,"1,234"'], "line 2: .* could mean two things"),
        ([HEADER, 'e,"a,long,3', *ROWS], "line 2: a quotation mark"),
        ([f"{HEADER},order", "e,a,long,3,1", *ROWS], 'line 3: "order" is empty'),
    ],
)
def test_a_bad_or_thin_file_gets_a_plain_message(analyze, lines, message):
    with pytest.raises(CommandError, match=message):
        analyze(lines, "--json")
