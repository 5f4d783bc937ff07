"""Does what a user would do without Bettiscope: everything.py TASK ARGUMENT...

A function of the library prints its median seconds in process. Any other task is timed as a whole process.
"""

import json
import statistics
import sys
import time

import numpy as np


def layers_of(path):
    import h5py

    with h5py.File(path) as file:
        return list(file["states"][1:]) if "states" in file else [file[name][()] for name in file if name[0].isdigit()]


def reduce(run, solver):
    from sklearn.decomposition import PCA

    for states in layers_of(f"{run}/states.h5"):
        PCA(min(50, len(states)), svd_solver=solver).fit_transform(states)


def homology(path):
    from ripser import ripser

    for points in [np.loadtxt(path, delimiter=",")] if path.endswith(".csv") else layers_of(f"{path}/reduced.h5"):
        ripser(points)


def classifier(name):
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    torch.set_grad_enabled(False)
    return AutoTokenizer.from_pretrained(name), AutoModelForSequenceClassification.from_pretrained(name).eval()


def predict(name, path):
    tokenizer, model = classifier(name)
    texts = texts_in(path)
    for start in range(0, len(texts), 4):
        model(**tokenizer(texts[start : start + 4], padding=True, truncation=True, max_length=128, return_tensors="pt"))


def explain(name, text, evaluations):
    import shap
    import torch

    tokenizer, model = classifier(name)
    ids = tokenizer(text, return_tensors="np").input_ids[0]
    masked = np.array([ids[0], *[tokenizer.mask_token_id] * (len(ids) - 2), ids[-1]])

    def margins(rows):
        return np.concatenate([model(part).logits.diff()[:, 0] for part in torch.tensor(rows).long().split(32)])

    shap.KernelExplainer(margins, masked[None]).shap_values(ids, nsamples=int(evaluations), l1_reg=False, silent=True)


def texts_in(path):
    with open(path, encoding="utf-8") as lines:
        return [json.loads(line)["text"] for line in lines]


def answers(name, path):
    from transformers import pipeline

    pipeline("fill-mask", name)(texts_in(path), targets=["good", "bad"], batch_size=8)


def states_of(name, texts):
    import torch
    from transformers import AutoModel, AutoTokenizer

    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name).eval()

    @torch.inference_mode()
    def run():
        for start in range(0, len(texts), 32):
            batch = tokenizer(texts[start : start + 32], padding=True, truncation=True, max_length=32, return_tensors="pt")
            torch.stack(model(**batch, output_hidden_states=True).hidden_states).mean(2)

    return run


def measures(bars):
    lengths = bars[:, 1] - bars[:, 0]
    shares = lengths / lengths.sum()
    return lengths.sum(), lengths.mean(), lengths.max(), -(shares * np.log(shares)).sum()


def library(name, path, encoder):
    import gudhi.hera
    import gudhi.representations
    import pandas
    import persim
    import shap
    from ripser import ripser

    with open(path, encoding="utf-8") as file:
        given = json.load(file)
    points, first, second, table = (np.array(given[key]) for key in ["points", "first", "second", "table"])

    def model(rows):
        return rows.sum(1) + rows[:, 0] * rows[:, 1]

    imager = persim.PersistenceImager(birth_range=(0, 1), pers_range=(0, 1), pixel_size=0.05)
    work = {
        "persistence": lambda: ripser(points),
        "alphaComplex": lambda: gudhi.AlphaComplex(points=points).create_simplex_tree(given["threshold"] ** 2 / 4),
        "bottleneckDistance": lambda: gudhi.hera.bottleneck_distance(first, second, 0),
        "wassersteinDistance": lambda: gudhi.hera.wasserstein_distance(first, second, delta=1e-6),
        "persistenceLandscape": lambda: gudhi.representations.Landscape(5, 100).fit_transform([first]),
        "persistenceImage": lambda: imager.transform(first),
        "bettiNumbers": lambda: gudhi.representations.BettiCurve(predefined_grid=np.arange(100) / 100)(first),
        "measureDiagram": lambda: measures(first),
        "readTexts": lambda: pandas.read_json(given["texts"], lines=True),
        "model.states": name == "model.states" and states_of(encoder, texts_in(given["texts"])),
        "kernelShap": lambda: shap.KernelExplainer(model, 0 * table[:1]).shap_values(
            0 * table[0] + 1, nsamples=1024, l1_reg=False, silent=True
        ),
        "explainTable": lambda: shap.KernelExplainer(model, table[1:]).shap_values(
            table[0], nsamples=1024, l1_reg=False, silent=True
        ),
    }[name]
    times = []
    for _ in range(3):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    print(statistics.median(times))


{task.__name__: task for task in [reduce, homology, predict, answers, explain, library]}[sys.argv[1]](*sys.argv[2:])
