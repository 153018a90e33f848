import json
import shutil

import pytest

from summarizer.__main__ import main
from summarizer.models.folder import STARTER
from tests.files import SAMPLES, parse_lines, write_lines

REFERENCES = [
    {
        "id": 1,
        "body": "大型の台風が九州に接近した。",
        "summaries": {"9": "台風が九州に接近", "54": "接近した。"},
    },
    {
        "id": "b",
        "body": "倉庫で火災があった。",
        "summaries": {"9": "倉庫で火災", "54": "火災があった。"},
    },
]


@pytest.fixture
def summarizer(capsys):
    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return (status, *capsys.readouterr())

    return run


@pytest.fixture
def articles(tmp_path):
    return write_lines(tmp_path / "articles.jsonl", SAMPLES[:2])


@pytest.fixture
def evaluate(summarizer, tmp_path):
    def run(drafts, *options):
        references = write_lines(tmp_path / "references.jsonl", REFERENCES)
        path = write_lines(tmp_path / "drafts.jsonl", [{"id": i, "text": t} for i, t in drafts])
        return summarizer("evaluate", "--references", references, "--drafts", path, *options)

    return run


def test_count_prints_the_number_alone(summarizer):
    assert summarizer("count", "M&A最多") == (0, "5\n", "")
    assert summarizer("count", "--rule", "width", "M&A最多")[1] == "3.5\n"
    assert summarizer("count", "--rule", "width", "最多")[1] == "2\n"


def test_draft_keeps_the_order_and_goes_on_past_a_row_it_cannot_draft(summarizer, tmp_path):
    path = write_lines(tmp_path / "a.jsonl", [SAMPLES[0], {"id": 7, "body": "Hello."}, SAMPLES[1]])
    status, out, err = summarizer("draft", "--limit", 17, path)
    first, failed, last = parse_lines(out)
    assert status == 1
    assert [first["id"], failed["id"], last["id"]] == ["sample-01", 7, "sample-02"]
    assert last["length"] == len(last["text"]) <= 17
    assert failed["text"] is None
    assert f"a.jsonl, line 2: {failed['error']}" in err
    assert "Drafting: 100%" in err


def test_a_bad_file_prints_no_drafts(summarizer, tmp_path):
    path = write_lines(tmp_path / "a.jsonl", [SAMPLES[0], "{"])
    status, out, err = summarizer("draft", "--limit", 17, path)
    assert (status, out) == (1, "")
    assert "a.jsonl, line 2: not valid JSON" in err


def rewrite(change):
    def damage(folder):
        description = json.loads((folder / "model.json").read_bytes())
        change(description)
        (folder / "model.json").write_text(json.dumps(description))

    return damage


def without_house_words(description):
    return {k: v for k, v in description["vocabulary"].items() if k != "house_words"}


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (shutil.rmtree, "model: not a folder"),
        (lambda f: (f / "weights.safetensors").unlink(), "weights.safetensors: cannot be read"),
        (lambda f: (f / "weights.safetensors").write_text("x"), "weights.safetensors: damaged"),
        (lambda f: (f / "model.json").write_text("{\n,"), "model.json, line 2: not valid JSON"),
        (lambda f: (f / "model.json").write_text("[]"), "model.json: not a Tanzaku model"),
        (rewrite(lambda d: d.update(format=5)), "this release reads formats up to 4"),
        (rewrite(lambda d: d.update(format=2, vocabulary=without_house_words(d))), "'house_words'"),
        (rewrite(lambda d: d.pop("vocabulary")), "model.json: 'vocabulary' is missing"),
        (rewrite(lambda d: d["architecture"].update(hidden="x")), "model.json: invalid"),
        (rewrite(lambda d: d["vocabulary"].update(generated=[[1, 2, 3, 4]])), "list of texts"),
        (rewrite(lambda d: d["vocabulary"]["words"].pop()), "does not match model.json"),
    ],
)
def test_a_bad_model_folder_is_named_with_its_cause(
    summarizer, articles, tmp_path, damage, message
):
    folder = shutil.copytree(STARTER, tmp_path / "model")
    damage(folder)
    status, out, err = summarizer("draft", "--limit", 17, "--model", folder, articles)
    assert (status, out) == (1, "")
    assert message in err


def test_a_trained_folder_drafts(summarizer, articles, tmp_path):
    data = write_lines(tmp_path / "a.jsonl", [row | {"summary": row["title"]} for row in SAMPLES])
    out = tmp_path / "model"
    status, _, err = summarizer(
        "train", "--train", data, "--valid", data, "--out", out, "--preset", "tiny"
    )
    assert status == 0
    assert "GOLC: 100%" in err
    _, drafts, _ = summarizer("draft", "--limit", 17, "--free", "--model", out, articles)
    assert [bool(row["text"]) for row in parse_lines(drafts)] == [True, True]


def test_japanese_text_scores_100_against_itself(evaluate):
    _, out, _ = evaluate([("b", "倉庫で火災"), (1, "台風が九州に接近")], "--limit", 9, "--json")
    scores = json.loads(out)
    assert [scores[f"rouge{n}_{kind}"] for n in "12L" for kind in ("f", "recall")] == [100] * 6
    assert (scores["edit_rate"], scores["overlap"]["2"], scores["overlap"]["25"]) == (0, 100, None)


def test_a_draft_is_trimmed_to_the_limit_and_a_failed_one_scores_zero(evaluate):
    _, out, _ = evaluate([(1, "大型の台風が九州に接近"), ("b", None)], "--limit", 9, "--json")
    scores = json.loads(out)
    assert (scores["rougeL_recall"], scores["over"], scores["broken"]) == (40, 50, 50)  # 4 of 5, 0


@pytest.mark.parametrize(
    ("ids", "options", "message"),
    [
        ([1], ["--limit", 9], 'references.jsonl, line 2: the id "b" is missing from'),
        ([1, "b", "c"], ["--limit", 9], 'drafts.jsonl, line 3: the id "c" is missing from'),
        ([1, "b", 1], ["--limit", 9], 'line 3: the id "1" is already on line 1'),
        ([1, "b"], [], "the summaries are for 9 and 54. Choose one with --limit"),
    ],
)
def test_evaluate_refuses_files_that_do_not_pair_up(evaluate, ids, options, message):
    status, out, err = evaluate([(id_, "火災") for id_ in ids], *options)
    assert (status, out) == (1, "")
    assert message in err
