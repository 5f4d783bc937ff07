"""These run on an installed package. They need PyTorch, transformers and datasets, and download nothing."""

import _thread
import json
import subprocess
import threading
import tracemalloc
from pathlib import Path

import datasets
import numpy as np
import pandas as pd
import pytest
import torch
import transformers

import bettiscope
from bettiscope._inputs import states_file, texts_file
from bettiscope._process import flag_of

ROOT = Path(__file__).parents[2]
TINY_BERT = ROOT / "test/fixtures/tiny-bert"
QUICK = {"draws": 0, "alpha_draws": 0, "permutations": 0, "max_dim": 0, "quiet": True}
FRAME = pd.read_csv(ROOT / "examples/two-topics.csv").groupby("label").head(8).reset_index(drop=True)[["text", "label"]]


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_every_kind_of_table_gives_one_file():
    kinds = [FRAME, FRAME.astype("category"), FRAME.to_dict("list"), FRAME.to_dict("records")]
    kinds.append(FRAME.assign(embedding=list(np.eye(len(FRAME)))))
    assert len({Path(texts_file(kind, ".")).read_text() for kind in kinds}) == 1


def test_a_dataset_keeps_its_class_names_and_gaps():
    features = datasets.Features(text=datasets.Value("string"), label=datasets.ClassLabel(names=["sky", "food"]))
    labels = [-1, *(FRAME.label == "cooking").astype(int)[1:]]
    dataset = datasets.Dataset.from_dict({"text": FRAME.text, "label": labels}, features).select(range(15, -1, -1))
    texts = bettiscope.sweep(dataset, model=TINY_BERT, dims=4, **QUICK).texts
    assert texts.text.to_dict() == dict(enumerate(dataset["text"]))
    assert list(texts.label) == [["sky", "food", ""][label] for label in dataset["label"]]


def test_ids_are_the_tables_own():
    assert "id" not in json.loads(Path(texts_file(FRAME[:1].assign(**{"Doc ID": "a"}), ".")).read_text())
    with pytest.raises(bettiscope.UserError, match="has 0 twice"):
        texts_file(pd.concat([FRAME[:2], FRAME[2:].reset_index(drop=True)]), ".")
    frame = FRAME[::-5]
    measured = bettiscope.features(frame, encoder="none", quiet=True)
    assert list(measured.id) == list(frame.index)


def test_a_named_index_is_a_column():
    first = Path(texts_file(FRAME.set_index("label"), ".")).read_text().splitlines()[0]
    assert json.loads(first)["label"] == FRAME.label[0]


def test_cells_keep_their_digits_and_gaps():
    frame = pd.DataFrame({"text": ["naïve\u2028", "b"], "id": [2**62 + 1, 3], "x": [0.1 + 0.2, np.nan]})
    rows = [json.loads(line) for line in Path(texts_file(frame, ".")).read_text().splitlines()]
    assert rows == [{"text": "naïve\u2028", "id": 2**62 + 1, "x": 0.1 + 0.2}, {"text": "b", "id": 3, "x": None}]


def test_a_sweep_of_a_frame_is_read_back_and_its_states_are_swept_again():
    run = bettiscope.sweep(FRAME, model=TINY_BERT, dims=4, **QUICK)
    assert list(run.analysis.index) == run.layers[1:]
    assert run.states.shape[:2] == (len(run.layers) - 1, len(FRAME))
    assert run.texts.text.to_dict() == FRAME.text.to_dict()
    assert run.claims == [] and run.diagrams(1)[0].shape == (len(FRAME), 2)
    assert run._repr_html_().startswith("<div><iframe srcdoc=")
    again = bettiscope.sweep(FRAME, states=tuple(torch.tensor(run.states)), dims=4, **QUICK)
    assert np.array_equal(again.states, run.states)
    assert bettiscope.compare(run, again, quiet=True)["runs"][1]["changes"][0]["cka"] == pytest.approx(1)


def test_an_array_has_its_layers_first_unless_told_otherwise():
    states = np.random.default_rng(0).normal(size=(9, 12, 6)).astype(np.float32)
    for given, axis in [(states, None), (states.swapaxes(0, 1), 1)]:
        run = bettiscope.sweep(states=given, layer_axis=axis, dims=4, out=f"{axis}", **QUICK)
        assert np.array_equal(run.states, states)
    assert len(bettiscope.analyze(run, tested=10, force=True, quiet=True).analysis) == 9


def test_a_classifier_is_trained_and_explained():
    options = {"model": TINY_BERT, "epochs": 1, "max_tokens": 16, "quiet": True}
    model = bettiscope.finetune(ROOT / "examples/two-topics.csv", **options)["model"]
    assert set(bettiscope.predict(["-a comet", "salt"], model=model, quiet=True).label) <= set(FRAME.label)
    explained = bettiscope.explain(text="-a red comet", model=model, quiet=True)
    assert len(explained.shap) == len(explained["explanations"][0]["players"]) and explained.shap.shap.any()


def test_persistence_has_the_closed_form_of_a_square():
    square = [[0, 0], [0, 6], [6, 0], [6, 6]]
    named = pd.DataFrame(square, columns=["x", "y"]).assign(id=[10, 20, 30, 40])
    for points in [square, torch.tensor(square, dtype=torch.bfloat16), pd.DataFrame(square), named]:
        components, loops = bettiscope.persistence(points, complex="alpha")
        assert components[:, 1].tolist() == [6, 6, 6, np.inf]
        np.testing.assert_allclose(loops, [[6, 72**0.5]])


def test_messages_are_exceptions(monkeypatch):
    with pytest.raises(bettiscope.UserError, match="--dims must be"):
        bettiscope.sweep(FRAME, dims=0)
    for options, message in [({"maxdim": 2}, "Use max_dim"), ({"explicit": 1}, "switch"), ({}, "`points` is square")]:
        with pytest.raises(bettiscope.UserError, match=message):
            bettiscope.persistence([[0, 1, 1], [1, 0, 1], [1, 1, 0]], **options)
    assert [flag_of("force", value) for value in (np.True_, torch.tensor(False))] == ["--force", "--no-force"]
    monkeypatch.setenv("PATH", "")
    with pytest.raises(bettiscope.BettiscopeError, match="nodejs.org"):
        bettiscope.persistence([[0], [1]])


def test_an_interrupt_ends_the_process(monkeypatch):
    started, popen = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *args, **more: started.append(popen(*args, **more)) or started[0])

    # A quiet command prints nothing that would end a blocking read.
    threading.Timer(0.3, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        bettiscope.sweep(FRAME, model=TINY_BERT, dims=4, quiet=True)
    assert started[0].returncode not in (None, 0)


def test_a_gigabyte_of_states_is_not_copied():
    # One layer that is seen 13 times takes little memory itself, and is not contiguous.
    states = np.broadcast_to(np.ones((25_000, 768)), (13, 25_000, 768))
    tracemalloc.start()
    path = Path(states_file(states, "."))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    size = path.stat().st_size
    path.unlink()
    assert size > 998e6 and peak < 20e6


@pytest.mark.parametrize("family", ["Electra", "T5"])
def test_capture_takes_models_that_the_product_cannot_load(family):
    model, tokenizer = tiny(family)
    model.train()
    tokenizer.padding_side = "left"
    states = bettiscope.capture(model, tokenizer, FRAME.text, max_tokens=64, batch_size=5)
    assert model.training
    encoder = (model.encoder if family == "T5" else model).eval()
    for row, text in enumerate(FRAME.text):
        ids = tokenizer(text, truncation=True, max_length=64, return_tensors="pt").input_ids
        alone = torch.cat(encoder(input_ids=ids, output_hidden_states=True).hidden_states).mean(1)
        np.testing.assert_allclose(states[:, row], alone.detach(), atol=1e-5)


def tiny(family):
    tokenizer = transformers.AutoTokenizer.from_pretrained(TINY_BERT)
    sizes = {"vocab_size": len(tokenizer), "hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}
    return getattr(transformers, f"{family}Model")(getattr(transformers, f"{family}Config")(**sizes)).eval(), tokenizer


def states_of(model, tokenizer, text):
    return torch.cat(model(tokenizer(text, return_tensors="pt").input_ids, output_hidden_states=True).hidden_states)


@pytest.mark.parametrize("family", ["GPT2", "Bloom"])
def test_capture_leaves_out_a_decoders_first_token(family):
    model, tokenizer = tiny(family)
    expected = states_of(model, tokenizer, "the red star")[:, 1:].mean(1).detach()
    np.testing.assert_allclose(bettiscope.capture(model, tokenizer, ["the red star"])[:, 0], expected, atol=1e-5)
    with pytest.raises(bettiscope.UserError, match="no .CLS."):
        bettiscope.capture(model, tokenizer, ["the red star"], "cls")
    tokenizer.backend_tokenizer.post_processor = None
    with pytest.raises(bettiscope.UserError, match=r"texts\[1\].*very first token"):
        bettiscope.capture(model, tokenizer, ["a the", "the a"], spans=["the", "the"])


def test_capture_reads_spans_as_the_command_does():
    model, tokenizer = tiny("Electra")
    text = "🙂🙂 the star and the"
    states = bettiscope.capture(model, tokenizer, [text], spans=["and [the]"])
    np.testing.assert_allclose(states[:, 0], states_of(model, tokenizer, text)[:, -2].detach(), atol=1e-5)
    for text, span, fault in [
        ("the the", "the", "2 times"),
        ("at 3.5", "3", "part of"),
        ("a a a the", "the", "cut off"),
    ]:
        with pytest.raises(bettiscope.UserError, match=fault):
            bettiscope.capture(model, tokenizer, [text], spans=[span], max_tokens=4)
    with pytest.raises(bettiscope.UserError, match="no column's name"):
        bettiscope.capture(model, tokenizer, ["a", "b"], spans="ab")
    tokenizer.truncation_side = "left"
    with pytest.raises(bettiscope.UserError, match="cut off"):
        bettiscope.capture(model, tokenizer, ["the a a a"], spans=["the"], max_tokens=4)
