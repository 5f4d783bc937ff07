"""These download BERT and GPT-2."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import transformers

import bettiscope

MONTHS = pd.read_csv(Path(__file__).parents[2] / "examples/months.csv").iloc[::31]
QUICK = {"draws": 0, "alpha_draws": 0, "permutations": 0, "max_dim": 0, "quiet": True}


@pytest.mark.parametrize("name", ["google-bert/bert-base-uncased", "openai-community/gpt2"])
def test_capture_equals_the_products_states(name, tmp_path):
    model = transformers.AutoModel.from_pretrained(name)
    for pooling, column in [("mean", None), ("span", "month"), ("last" if "gpt2" in name else "cls", None)]:
        run = bettiscope.sweep(MONTHS, model=name, pooling=pooling, span_column=column, out=tmp_path / pooling, **QUICK)
        for side in ["left", "right"]:
            tokenizer = transformers.AutoTokenizer.from_pretrained(name, padding_side=side)
            states = bettiscope.capture(model, tokenizer, MONTHS.text, pooling, spans=column and MONTHS[column])
            # GPT-2 has values near 250, which PyTorch's own float32 misses by over 1e-4.
            np.testing.assert_allclose(states, run.states[: len(states)], rtol=5e-7, atol=1e-4)
