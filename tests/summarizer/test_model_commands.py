"""`draft` and `compare` with each kind of model name."""

import json
import sys
from pathlib import Path

import pytest

from summarizer import Article, InputError, draft
from summarizer.__main__ import main
from summarizer.backends.server.backend import ServerBackend
from summarizer.decoding.constraints import DraftConstraints
from summarizer.decoding.drafter import Drafter
from summarizer.evaluation.comparison import Figure, Result, Task, compare
from summarizer.models.folder import write_folder
from summarizer.models.pretrained import PretrainedBase, pretrained_files
from summarizer.models.served import ServerSettings
from summarizer.text.form import Form
from summarizer.text.language import Language
from tests.english import BODY, TITLE
from tests.files import parse_lines, write_lines
from tests.model_server import Raw
from tests.news import story
from tests.servers import Server

GOOD = "盗んだ疑いで男を逮捕"


@pytest.fixture
def run(capsys, tmp_path):
    def run(command, *options, rows=None):
        path = write_lines(tmp_path / "rows.jsonl", rows or [story(0), story(1)])
        status = main([command, "--limit=17", *map(str, options), str(path)])
        return (status, *capsys.readouterr())

    return run


@pytest.fixture
def on_server(model_server):
    model_server.script(GOOD)
    return ["--model=openai:qwen:7b", f"--base-url={model_server.url}"]


def test_draft_asks_the_server_with_the_key_of_the_environment(
    run, on_server, model_server, monkeypatch
):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-from-the-shell\n")
    status, out, _ = run("draft", *on_server)
    assert (status, parse_lines(out)[0]) == (0, {"id": "story-0", "text": GOOD, "length": 10})
    assert model_server.requests[0]["model"] == "qwen:7b"
    assert model_server.keys == ["sk-from-the-shell"] * 2


def test_a_row_says_when_the_starter_stood_in(run, on_server, model_server):
    model_server.script(Raw(401))
    status, out, err = run("draft", *on_server)
    assert (status, {row["fallback"] for row in parse_lines(out)}) == (0, {"unauthorized"})
    assert "line 2: The model server did not accept the key. The local model stood in." in err


def test_an_english_row_names_the_servers_fault(run, on_server, model_server):
    model_server.script(Raw(404))
    status, out, _ = run("draft", *on_server, rows=[{"id": 1, "body": BODY}])
    [row] = parse_lines(out)
    assert (status, row["text"]) == (1, None)
    assert row["error"] == "The model server has no such model or address."


def test_a_folder_does_not_choose_the_server_by_itself(run, on_server, model_server, tmp_path):
    write_folder(model_server.files(candidates=2), tmp_path)
    assert f"Add --base-url {model_server.url}" in run("draft", "--model", tmp_path)[2]
    assert run("draft", "--model", tmp_path, on_server[1])[0] == 0
    assert [request["n"] for request in model_server.requests] == [2, 2]


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ("draft --model=openai:m", "--base-url or OPENAI_BASE_URL"),
        ("draft --model=openai: --base-url=URL", "the model's name"),
        ("draft --model=openai:m --base-url=URL --concurrency=0", "from 1 to 64"),
        ("draft --model=openai:m --base-url=URL --copy-target=0.5", "own networks"),
        ("draft --model=hf:./absent --html=page.html", "own networks"),
        ("draft --model=hf:./absent --prefix=、", "cannot start with"),
        ("draft --model=hf:./absent --language=en --verify", "only Japanese"),
        ("draft --model=hf:./absent --base-url=URL", "need --model openai:MODEL"),
        ("draft --language=en", "the model is for ja, and not for en"),
        ("compare --model=hf:./absent --model=nowhere", "nowhere: not a folder"),
    ],
)
def test_bad_arguments_are_refused_before_a_model_is_fetched(run, model_server, arguments, error):
    status, out, err = run(*arguments.replace("=URL", f"={model_server.url}").split())
    assert (status, out, model_server.requests) == (1, "", [])
    assert error in err


def test_a_hugging_face_models_rows_have_its_revision(run, starter, tmp_path, monkeypatch):
    (tmp_path / "config.json").write_text("{}")
    (tmp_path / "model.safetensors").touch()
    monkeypatch.setattr("summarizer.backends.loading.load_backend", lambda files: starter)
    revision = PretrainedBase.of(pretrained_files(str(tmp_path), Language.JAPANESE)).revision
    assert parse_lines(run("draft", f"--model=hf:{tmp_path}")[1])[0]["revision"] == revision


def test_train_says_how_to_learn_titles_before_it_fetches_a_model(tmp_path, capsys):
    def train(row, *options):
        path = write_lines(tmp_path / "rows.jsonl", [row])
        assert main(["train", f"--train={path}", f"--valid={path}", f"--out={path}", *options]) == 1
        return capsys.readouterr().err

    row = {"title": TITLE, "body": BODY}
    assert 'rename "title" to "summary"' in train(row, "--init=hf:./absent")
    assert "will learn to copy it" in train(row | {"summary": TITLE}, "--language=en")


def test_python_takes_the_same_names(model_server):
    articles = [Article("", story(0)["body"])]
    model_server.script(GOOD, Raw(401))
    assert draft(articles, 17, model="openai:m", base_url=model_server.url) == [(GOOD, "")]
    with pytest.warns(UserWarning, match="did not accept the key"):
        stood_in = draft(articles, 17, model="openai:m", base_url=model_server.url)
    assert stood_in == draft(articles, 17, model="starter")
    with pytest.raises(InputError, match="OPENAI_BASE_URL"):
        draft(articles, 17, model="openai:m")


def test_the_table_pairs_each_model_with_the_first():
    tasks = [Task(DraftConstraints(5, Form.HEADLINE), "a b c")] * 2
    first = [Result("a b c", 0, 1), Result("a b c", 2, 3)]
    second = [Result("a b c d", 1, 2), Result(None, 0, 4, "timeout")]
    baseline, other = compare(tasks, [first, second], Language.ENGLISH)
    assert (baseline["fit"], baseline["warnings"]) == (Figure(100), Figure(1))
    assert other["fit"] == (0, -100, -100, -100)
    assert other["seconds"] == (3, 1, 1, 1)
    assert other["edit_distance"] == (3.5, 3.5, 2, 5)
    assert other["warnings"] == (1, 1, None, None)  # Only one article has both drafts.
    assert (other["rougeL_f"].mean, other["fallback"].mean) == (50, 50)


def test_compare_prints_drafts_and_intervals(run, on_server):
    status, out, _ = run("compare", "--model=starter", *on_server)
    assert status == 0
    assert f"  openai:qwen:7b    10  {GOOD}\n  reference         13  財布を{GOOD}\n" in out
    assert "  fit             100.0 %    +0.0 (95%: +0.0 to +0.0)\n" in out
    assert "  edit_distance     3.5" in out


def test_compare_without_references_gives_the_rest(run, on_server, model_server):
    model_server.script(GOOD, Raw(401))
    rows = [story(number) | {"summaries": None} for number in range(2)]
    status, out, err = run("compare", "--model=starter", *on_server, "--json", rows=rows)
    served = json.loads(out)["models"][1]
    assert (status, list(served["figures"])) == (0, ["fit", "fallback", "warnings", "seconds"])
    assert [row["fallback"] for row in served["drafts"]] == [None, "unauthorized"]
    assert "The local model stood in for 1 of 2." in err


class TransformersServe(Server):
    def __init__(self, model):
        super().__init__()
        self.model = model

    def command(self):
        listening = ["--host", "127.0.0.1", "--port", str(self.port)]
        program = Path(sys.executable).with_name("transformers")
        return [program, "serve", self.model, *listening, "--device=cpu", "--dtype=float32"]


@pytest.mark.slow
def test_a_real_server_drafts_within_the_limit(monkeypatch):
    try:
        files = pretrained_files("HuggingFaceTB/SmolLM2-135M-Instruct", Language.ENGLISH)
    except InputError as error:
        pytest.skip(str(error))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    server = TransformersServe(str(PretrainedBase.of(files).folder()))
    try:
        server.start()
        url = f"http://127.0.0.1:{server.port}/v1"
        settings = ServerSettings(
            server.model, url, Language.ENGLISH, candidates=2, timeout=120, max_tokens=48
        )
        examples = [  # Without them, so small a model only repeats the article.
            (Article("Fire guts Aoba depot", "A fire gutted a depot."), "Fire guts depot"),
            (
                Article("Rain floods Shiomi streets", "Heavy rain flooded the streets of Shiomi."),
                "Rain floods Shiomi",
            ),
        ]
        backend = ServerBackend.load(settings.to_files(), "", examples=lambda *_: examples)
        [outcome] = Drafter(backend).draft([Article(TITLE, BODY)], 100)
    finally:
        server.remove()
    assert outcome.error == ""
    assert ("violin" in outcome.text, len(outcome.text) <= 100) == (True, True)
