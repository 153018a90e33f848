"""A GPU drafts, verifies and trains as the CPU does, with few waits."""

import subprocess
import sys
from unittest.mock import patch

import pytest
import torch

from benchmarks.launches import LaunchCounter
from summarizer.backends.pointer.storage import from_files
from summarizer.corpus import Article
from summarizer.decoding.constraints import DraftConstraints
from summarizer.decoding.drafter import Drafter
from summarizer.device import is_bfloat16_gpu
from summarizer.models.folder import STARTER, read_folder
from summarizer.text.form import Form
from summarizer.training.run import train
from summarizer.verifier.verifier import Verifier
from tests.files import ROOT, SAMPLES
from tests.summarizer.toy import toy_examples, toy_settings
from tests.verifier import tiny

ARTICLES = [Article(row["title"], row["body"]) for row in SAMPLES[:3]]
SLOTS = [DraftConstraints(limit, Form.for_limit(limit)) for limit in (17, 54)]
REQUESTS = [
    (ARTICLES[0], [ARTICLES[0].title, "", ARTICLES[0].body[:40]]),
    (ARTICLES[1], [ARTICLES[1].body[start : start + 9] for start in range(18)]),
    (ARTICLES[2], []),
    (ARTICLES[0], [ARTICLES[0].title, ARTICLES[1].title]),
]


class Fussy(tiny.Suspicious):
    """Finds fault with most texts, so that some drafts go through every round."""

    def __init__(self, works_in_bulk):
        super().__init__("の", "、")
        self.works_in_bulk, self.batches = works_in_bulk, []

    def assess_each(self, requests):
        self.batches.append(len(requests))
        return [self.assess(*request) for request in requests]


def texts(verifier=None):
    drafter = Drafter.load(read_folder(STARTER), verifier)
    return [[one.text for one in outcomes] for outcomes in drafter.draft_each(ARTICLES, SLOTS)]


@pytest.fixture(scope="module")
def load_verifier(tmp_path_factory):
    base_folder, adapter = (tmp_path_factory.mktemp(name) for name in ("base", "adapter"))
    tiny.write_untrained_adapter(adapter, tiny.write_base(base_folder), base_folder)
    return lambda: Verifier.load(adapter, base_folder)


@pytest.fixture(scope="module")
def on_cpu(load_verifier):
    with patch("torch.cuda.is_available", lambda: False):
        verifier = load_verifier()
        return {
            "drafts": texts(),
            "verified": texts(Fussy(works_in_bulk=False)),
            "assessments": [verifier.assess(*request) for request in REQUESTS],
        }


def probabilities(answers):
    return [probability for answer in answers for one in answer for probability in one[:4]]


def test_a_gpu_drafts_what_the_cpu_drafts_with_few_syncs(on_cpu, gpu):
    drafter = Drafter.load(read_folder(STARTER))
    with LaunchCounter() as counter:
        found = list(drafter.draft_each(ARTICLES, SLOTS))
    assert [[one.text for one in outcomes] for outcomes in found] == on_cpu["drafts"]
    assert counter.syncs < 45  # There are about 50 steps.


def test_a_batch_goes_through_the_verifiers_rounds_together(on_cpu, gpu):
    verifier = Fussy(works_in_bulk=True)
    assert texts(verifier) == on_cpu["verified"] != on_cpu["drafts"]
    leaders, rivals, variants = verifier.batches
    assert 6 == leaders >= rivals >= variants > 1


def test_many_articles_are_assessed_as_each_would_be_alone(on_cpu, load_verifier, gpu):
    verifier, expected = load_verifier(), on_cpu["assessments"]
    assert verifier.works_in_bulk
    tolerance = 0.03 if is_bfloat16_gpu(gpu) else 1e-5
    for found in (verifier.assess_each(REQUESTS), [verifier.assess(*one) for one in REQUESTS]):
        assert probabilities(found) == pytest.approx(probabilities(expected), abs=tolerance)
        if not is_bfloat16_gpu(gpu):
            assert [one.findings for one in found[1]] == [one.findings for one in expected[1]]


def test_the_verifier_runs_in_bfloat16(on_cpu, load_verifier, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr("summarizer.verifier.verifier.is_bfloat16_gpu", lambda device: True)
    verifier, expected = load_verifier(), probabilities(on_cpu["assessments"])
    for found in (verifier.assess_each(REQUESTS), [verifier.assess(*one) for one in REQUESTS]):
        assert probabilities(found) == pytest.approx(expected, abs=0.03)


def test_training_on_cuda_learns(tmp_path, cuda):
    files = train(toy_examples(48), toy_examples(8, seed=1), tmp_path, toy_settings())
    first, last = files.description["scores"]["valid_loss"]
    assert last < first
    assert from_files(files, torch.device("cpu")).device.type == "cpu"


def test_samples_are_the_same_however_seldom_their_end_is_checked(gpu):
    backend = Drafter.load(read_folder(STARTER)).backend

    def sample():
        torch.manual_seed(0)
        return backend.sample(ARTICLES[:1], SLOTS[:1], 4)

    seldom = sample()
    with patch("summarizer.device.is_gpu", lambda device: False):
        assert seldom == sample()


WITHOUT_WEB_PACKAGES = """
import sys
class Blocker:
    def find_spec(self, name, path, target=None):
        if name in ("django", "celery", "kombu", "pytest_django", "editorapp"):
            raise ModuleNotFoundError(name)
sys.meta_path.insert(0, Blocker())
import benchmarks.drafting, pytest, summarizer.verifier.verifier
sys.exit(pytest.main(["-c", "tests/gpu/pytest.ini", "tests/gpu", "-k", "samples_are"]))
"""


@pytest.mark.slow
def test_these_tests_and_the_benchmark_need_no_web_packages():
    subprocess.run([sys.executable, "-c", WITHOUT_WEB_PACKAGES], cwd=ROOT, check=True, timeout=300)
