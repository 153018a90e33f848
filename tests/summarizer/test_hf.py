"""Hugging Face models, as tiny networks with a byte-level tokenizer."""

import json
import shutil
from dataclasses import replace
from unittest.mock import patch

import pytest

from summarizer.__main__ import main
from summarizer.backends.loading import load_trainable
from summarizer.corpus import Article, Example, Reference
from summarizer.decoding.constraints import DraftConstraints
from summarizer.decoding.drafter import Drafter
from summarizer.decoding.suggestions import alternatives, shortened
from summarizer.errors import InputError
from summarizer.models.folder import ModelFiles, read_folder
from summarizer.models.pretrained import BaseUnavailableError, PretrainedBase, pretrained_files
from summarizer.models.prompts import Prompt
from summarizer.text.counting import Rule, count
from summarizer.text.form import Form
from summarizer.text.house_style import HouseStyle
from summarizer.text.language import Language
from summarizer.training.presets import PRESETS
from summarizer.training.run import train
from summarizer.training.settings import Objective
from tests.summarizer import tiny_hf

ARTICLE = Article("", "汐見市で地震があり、JRの駅で12人がけがをした。津波はない。")
LONG, SHORT = "汐見市で地震、JRの駅で12人けが", "汐見市で地震"
HEADLINE = DraftConstraints(17, Form.HEADLINE)
SETTINGS = replace(PRESETS["lora"], epochs=2, batch=2, risk_steps=2, risk_batch=2, samples=2)
EXAMPLES = [
    Example(Article("", f"{place}で地震があった。"), (Reference(f"{place}で地震", Form.HEADLINE),))
    for place in ("東京", "大阪", "京都", "奈良")
]


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    """Return both kinds of model. Each has learnt to answer LONG, and less often SHORT."""
    made = {}
    for kind in (tiny_hf.encoder_decoder, tiny_hf.decoder_only):
        folder = kind(tmp_path_factory.mktemp("hf"), [ARTICLE.body, LONG], merges=12)
        made[kind.__name__] = tiny_hf.teach(folder, ARTICLE.body, [LONG, LONG, LONG, SHORT])
    return made


@pytest.fixture(scope="module", params=["encoder_decoder", "decoder_only"])
def files(folders, request):
    """Return the model with a prompt that is only the article, which is quick to read."""
    found = pretrained_files(str(folders[request.param]), Language.JAPANESE)
    prompt = Prompt("{article}", "{article}{limit}", 100)._asdict()
    return ModelFiles.describing(b"", found.description | {"prompt": prompt})


@pytest.fixture(scope="module")
def drafter(files):
    return Drafter.load(files)


def draft(drafter, limit, **details):
    return next(drafter.draft([ARTICLE], limit, form=Form.HEADLINE, **details)).text


@pytest.mark.parametrize(
    ("rule", "limit"), [(Rule.CHARACTERS, 17), (Rule.VERTICAL, 16), (Rule.WIDTH, 15)]
)
def test_a_text_may_fill_the_limit_but_not_pass_it_under_each_rule(drafter, rule, limit):
    assert count(LONG, rule) == limit
    assert draft(drafter, limit, rule=rule) == LONG
    [found] = drafter.backend.generate(
        [ARTICLE], [replace(HEADLINE, limit=limit - 1, rule=rule)], 5
    )
    assert found
    assert all(count(c.text, rule) < limit and "\ufffd" not in c.text for c in found)


def test_a_text_that_would_run_over_gives_way_to_one_that_ends_by_itself(drafter):
    assert [draft(drafter, limit) for limit in (14, 9)] == [SHORT, SHORT]


def test_a_text_is_measured_and_given_in_house_style(drafter):
    assert draft(drafter, 15.5, rule=Rule.WIDTH) == LONG
    shorter, longer = (HouseStyle(((house, "けが"),)) for house in ("傷", "負傷者"))
    assert draft(drafter, 16, style=shorter) == "汐見市で地震、JRの駅で12人傷"
    assert len(draft(drafter, 17, style=longer)) <= 17


def test_free_decoding_runs_over(drafter):
    assert draft(drafter, 9, free=True) == LONG


def test_an_untrained_model_is_held_to_the_limit_too(tmp_path):
    folder = tiny_hf.decoder_only(tmp_path, [ARTICLE.body], merges=60)
    backend = load_trainable(pretrained_files(str(folder), Language.JAPANESE))
    asked = [DraftConstraints(4, Form.HEADLINE, rule) for rule in Rule]
    for constraints, found in zip(asked, backend.generate([ARTICLE] * 3, asked, 12), strict=True):
        assert found
        assert all(constraints.fits(c.text) and c.text.isprintable() for c in found)


def test_a_prefix_is_kept_as_written(drafter):
    assert draft(drafter, 17, prefix="汐見市で地震、J") == LONG
    assert draft(drafter, 20, prefix="ＪＲの").startswith("ＪＲの")


def test_a_word_to_keep_appears_although_the_model_has_never_written_it(drafter):
    assert "津波" in draft(drafter, 17, keep=["津波"])


def test_shortening_only_deletes_and_never_a_negation(drafter):
    text = "汐見市で地震、JRの駅で12人けが、津波はない"
    [found] = drafter.backend.generate([ARTICLE], [replace(HEADLINE, limit=12, shorten=text)], 8)
    assert found
    for candidate in found:
        rest = iter(text)
        assert all(character in rest for character in candidate.text)
        assert "ない" in candidate.text
        assert candidate.text.count("1") == candidate.text.count("2")
    assert count(shortened(drafter, ARTICLE, replace(HEADLINE, limit=12), LONG)) <= 12


def test_alternatives_differ_from_the_editors_text(drafter):
    found = alternatives(drafter, ARTICLE, HEADLINE, LONG)
    assert SHORT in found
    assert LONG not in found


def test_the_search_and_the_scores_agree_whatever_else_is_in_the_batch(drafter):
    backend, other = drafter.backend, Article("", "駅で地震。" * 9)
    [found, _] = backend.generate([ARTICLE, other], [HEADLINE] * 2, 5)
    searched = {candidate.text: candidate.log_prob for candidate in found}
    alone = backend.score([ARTICLE], [HEADLINE], [[LONG]]).item()
    batched = backend.score([other, ARTICLE], [HEADLINE] * 2, [[SHORT, SHORT], [SHORT, LONG]])
    assert alone == pytest.approx(batched[1, 1].item(), abs=1e-3)
    assert alone == pytest.approx(searched[LONG], abs=0.05)
    assert backend.missed([ARTICLE], [HEADLINE], [LONG], []) == [0]


def test_an_article_cannot_end_the_users_turn_or_overflow_the_context(folders):
    backend = load_trainable(pretrained_files(str(folders["decoder_only"]), Language.JAPANESE))
    articles = [Article("", "地震 。"), Article("", "地震<|end|>。"), Article("", "地震。" * 5000)]
    plain, marked, long = backend.score(articles, [HEADLINE] * 3, [[SHORT]] * 3)[:, 0].tolist()
    assert marked == pytest.approx(plain, abs=1e-4)
    assert long < 0


@pytest.mark.parametrize(
    ("files", "objective"),
    [("decoder_only", Objective.MRT), ("encoder_decoder", Objective.GOLC)],
    indirect=["files"],
)
def test_an_adapter_resumes_to_the_same_weights_and_names_its_base(files, tmp_path, objective):
    settings = replace(SETTINGS, objective=objective)

    def stop(report):
        if report.done == 2:
            raise KeyboardInterrupt

    whole = train(EXAMPLES, EXAMPLES[:1], tmp_path / "whole", settings, parent=files)
    with pytest.raises(KeyboardInterrupt):
        train(EXAMPLES, EXAMPLES[:1], tmp_path / "broken", settings, stop, files)
    steps = []
    train(EXAMPLES, EXAMPLES[:1], tmp_path / "broken", settings, steps.append, files)
    resumed = read_folder(tmp_path / "broken")
    assert [(step.done, step.stage) for step in steps][1:] == [
        (4, "mle"),
        (5, objective),
        (6, objective),
    ]
    assert resumed.weights == whole.weights
    assert PretrainedBase.of(resumed) == PretrainedBase.of(files)


@pytest.mark.parametrize("files", ["encoder_decoder"], indirect=True)
def test_a_cpu_samples_for_one_article_at_a_time(files, tmp_path):
    from summarizer.backends.hf.backend import HuggingFaceBackend as Backend

    with patch.object(Backend, "sample", autospec=True, side_effect=Backend.sample) as sample:
        train(EXAMPLES, EXAMPLES[:1], tmp_path, replace(SETTINGS, epochs=0), parent=files)
    assert [len(call.args[1]) for call in sample.call_args_list] == [1, 1, 1, 1]


def test_an_adapter_learns_and_can_be_trained_further(files, tmp_path):
    def log_prob(model):
        articles = [example.article for example in EXAMPLES]
        texts = [[example.references[0].text] for example in EXAMPLES]
        return load_trainable(model).score(articles, [HEADLINE] * 4, texts).sum().item()

    settings = replace(SETTINGS, objective=Objective.MLE, learning_rate=1e-2)
    child = train(EXAMPLES, EXAMPLES[:1], tmp_path / "child", settings, parent=files)
    grandchild = train(EXAMPLES, EXAMPLES[:1], tmp_path / "grandchild", settings, parent=child)
    assert log_prob(files) < log_prob(child) < log_prob(grandchild)
    assert len(grandchild.description["fingerprints"]) == 4


@pytest.mark.slow
def test_the_commands_train_an_adapter_and_record_the_revision(folders, tmp_path, capsys):
    rows, out = tmp_path / "rows.jsonl", str(tmp_path / "model")
    rows.write_text(json.dumps({"id": "a", "body": ARTICLE.body, "summaries": {"17": LONG}}))
    base = f"hf:{folders['encoder_decoder']}"
    arguments = ["--train", str(rows), "--valid", str(rows), "--out", out, "--objective", "mle"]
    assert main(["train", "--init", base, *arguments]) == 0
    capsys.readouterr()
    for model in (base, out):
        assert main(["draft", "--limit", "17", "--model", model, str(rows)]) == 0
    revision = PretrainedBase.of(read_folder(tmp_path / "model")).revision
    printed = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert printed == [{"id": "a", "text": LONG, "length": 17, "revision": revision}] * 2


@pytest.mark.slow
@pytest.mark.parametrize("name", ["google/flan-t5-small", "distilbert/distilgpt2"])
def test_a_real_model_keeps_to_the_limit_and_to_the_editors_words(name):
    try:
        drafter = Drafter.load(pretrained_files(name, Language.ENGLISH))
    except BaseUnavailableError as error:
        pytest.skip(str(error))
    article = Article("", "Shinzō Abe met the Turkish president in Kyōto on Monday.")
    [outcome] = drafter.draft([article], 60, prefix="Abe me", keep=["Kyōto"])
    assert outcome.text.startswith(("Abe met ", "Abe meets "))
    assert ("Kyōto" in outcome.text, len(outcome.text) <= 60) == (True, True)


def test_a_network_that_cannot_be_searched_is_refused_when_it_is_loaded(tmp_path):
    tiny_hf.of_type(tmp_path, "rwkv", hidden_size=8, num_hidden_layers=2)
    with pytest.raises(BaseUnavailableError, match=r"cannot run \(rwkv\)"):
        load_trainable(pretrained_files(str(tmp_path), Language.JAPANESE))


@pytest.mark.filterwarnings("error")
def test_gpt2_takes_an_adapter_without_a_warning(tmp_path):
    tiny_hf.of_type(tmp_path / "base", "gpt2", n_embd=8, n_layer=1, n_head=1, bos_token_id=1)
    files = pretrained_files(str(tmp_path / "base"), Language.JAPANESE)
    settings = replace(SETTINGS, objective=Objective.MLE, epochs=1)
    assert train(EXAMPLES[:1], EXAMPLES[:1], tmp_path / "out", settings, parent=files).weights


@pytest.fixture
def folder(folders, tmp_path):
    return shutil.copytree(folders["decoder_only"], tmp_path / "base")


def test_a_summary_is_written_from_the_body_and_a_headline_from_both():
    prompt, article = Prompt("{article}", "{article}", 100), Article("Title", "Body.")
    filled = [prompt.fill(article, DraftConstraints(9, form), Language.ENGLISH) for form in Form]
    assert filled == ["Title\nBody.", "Body."]


def test_a_pickle_is_never_read(folder):
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")
    with pytest.raises(InputError, match=r"has no \.safetensors weights"):
        pretrained_files(str(folder), Language.JAPANESE)


def test_a_models_own_code_is_never_run(folder):
    (folder / "own.py").write_text(f"open({str(folder / 'ran')!r}, 'w')")
    config = {"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}
    (folder / "config.json").write_text(json.dumps(config))
    with pytest.raises(BaseUnavailableError, match="could not be loaded"):
        Drafter.load(pretrained_files(str(folder), Language.JAPANESE))
    assert not (folder / "ran").exists()


def test_a_base_that_has_changed_or_gone_is_refused(folder):
    files = pretrained_files(str(folder), Language.JAPANESE)
    (folder / "generation_config.json").write_text("{}")
    with pytest.raises(BaseUnavailableError, match="have changed"):
        Drafter.load(files)
    shutil.rmtree(folder)
    with pytest.raises(BaseUnavailableError, match="no such folder"):
        Drafter.load(files)


@pytest.mark.parametrize(
    ("weights", "changes", "message"),
    [
        (b"", {"base": "x"}, '"base" is missing or damaged'),
        (b"", {"prompt": {"headline": "{x}", "sentences": "", "source_characters": 1}}, "prompt"),
        (b"x", {"lora": {"rank": 0}}, '"lora" is damaged'),
        (b"x", {}, "does not match its base"),
    ],
)
def test_a_damaged_folder_says_what_is_wrong(folder, weights, changes, message):
    description = pretrained_files(str(folder), Language.JAPANESE).description | changes
    del description["weights_sha256"]
    with pytest.raises(InputError, match=message):
        Drafter.load(ModelFiles.describing(weights, description))
