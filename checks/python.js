// What Hugging Face, Ripser and GUDHI compute, asked of Python at the time of the check.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import test from 'ava';
import { ROOT } from '../test/support/files.js';

const LOAD_WITH_PYTHON = `
import json, sys, torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer
model, loading = AutoModelForSequenceClassification.from_pretrained(sys.argv[1], output_loading_info=True)
batch = AutoTokenizer.from_pretrained(sys.argv[1])(sys.argv[2:], padding=True, truncation=True, return_tensors="pt")
print(json.dumps({
    "faults": [str(fault) for faults in loading.values() for fault in faults],
    "classes": list(model.config.id2label.values()),
    "logits": model.eval()(**batch).logits.flatten().tolist(),
}))`;

const MASK_WITH_PYTHON = `
import json, sys, torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer
model = AutoModelForSequenceClassification.from_pretrained(sys.argv[1]).eval()
tokenizer = AutoTokenizer.from_pretrained(sys.argv[1])
words = [tokenizer(word, add_special_tokens=False).input_ids for word in sys.argv[3:]]
rows = [
    [tokenizer('').input_ids[0]]
    + [piece if kept >> index & 1 else tokenizer.mask_token_id for index, word in enumerate(words) for piece in word]
    + [tokenizer('').input_ids[-1]]
    for kept in range(2 ** len(words))
]
with torch.inference_mode():
    logits = model(torch.tensor(rows)).logits
target = model.config.label2id[sys.argv[2]]
print(json.dumps((logits[:, target] - logits[:, 1 - target]).tolist()))`;

const STATES_WITH_PYTHON = `
import json, sys, torch
from transformers import AutoModel, AutoTokenizer
def reference_of(job):
    model = AutoModel.from_pretrained(job["model"], dtype=job["dtype"]).eval()
    tokenizer = AutoTokenizer.from_pretrained(job["model"])
    def encode(row, **more):
        return tokenizer(row["text"], row.get("text_pair"), truncation=True, max_length=job["limit"], **more)
    def span_tokens(row):
        encoded = encode(row, return_offsets_mapping=True)
        half, start, end = row["at"]
        places = enumerate(zip(encoded.sequence_ids(), encoded.offset_mapping))
        return [token for token, (own, (a, b)) in places if own == half and a < end and b > start]
    def pooled(row):
        states = torch.cat(model(**encode(row, return_tensors="pt"), output_hidden_states=True).hidden_states)
        tokens = [token for token in span_tokens(row) if token > 0 or job["pooling"] != "last"] or [0]
        own = {"cls": states[:, 0], "last": states[:, -1], "mean": states.mean(1)}[job["pooling"]]
        return torch.stack([own, states[:, tokens].mean(1)])
    with torch.inference_mode():
        usual, span = torch.stack([pooled(row) for row in job["rows"]], 2).flatten(2).tolist()
    tokenized = [encode(row) for row in job["tokenized"]]
    return {
        "states": {job["pooling"]: usual, "span": span},
        "ids": [each.input_ids for each in tokenized],
        "segments": [each.get("token_type_ids") for each in tokenized],
        "spans": [span_tokens(row) for row in job["spanned"]],
    }
print(json.dumps({job["model"]: reference_of(job) for job in json.load(sys.stdin.buffer)}))`;

const ANSWERS_WITH_PYTHON = `
import json, runpy, sys, torch
from transformers import AutoTokenizer
torch.set_num_threads(1)
script = runpy.run_path(sys.argv[1])
model, answers, rows = json.load(sys.stdin.buffer)
print(json.dumps(script["reference_of"](script["load"](model), AutoTokenizer.from_pretrained(model), answers, rows)))`;

const ENCODER_WITH_PYTHON = `
import json, sys
from transformers import AutoModel
loading = AutoModel.from_pretrained(sys.argv[1], output_loading_info=True)[1]
print(json.dumps([str(fault) for kind, faults in loading.items() if kind != "unexpected_keys" for fault in faults]))`;

const SYLLABLES_WITH_PYTHON = `
import cmudict, json, sys
listed = cmudict.dict()
counts = lambda word: [sum(sound[-1].isdigit() for sound in sounds) for sounds in listed[word]]
print(json.dumps([[word, counts(word)] for word in json.load(sys.stdin.buffer) if word in listed]))`;

const DIAGRAMS_WITH_PYTHON = `
import gudhi, json, sys
import numpy as np
from ripser import ripser
from scipy.spatial.distance import cdist
def diagrams_of(points, complex, maxDim, threshold=np.inf):
    if complex == "rips":
        return ripser(cdist(points, points), maxDim, threshold, distance_matrix=True)["dgms"]
    tree = gudhi.AlphaComplex(points=points, precision="exact").create_simplex_tree(threshold**2 / 4)
    tree.compute_persistence(homology_coeff_field=2, persistence_dim_max=True)
    return [2 * np.sqrt(tree.persistence_intervals_in_dimension(dimension)) for dimension in range(maxDim + 1)]
listed = lambda bars: [value if value < np.inf else "Infinity" for value in bars.ravel().tolist()]
print(json.dumps([list(map(listed, diagrams_of(own["points"], **own["settings"]))) for own in json.load(sys.stdin.buffer)]))`;

const SERVE_WITH_PYTHON = `
import contextlib, io, json, sys, traceback
requests = sys.stdin
for line in requests.buffer:
    script, args, given = json.loads(line)
    sys.argv, sys.stdin = ["-c", *args], io.TextIOWrapper(io.BytesIO(given.encode()))
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        try:
            exec(script, {})
            fault = ""
        except Exception:
            fault = traceback.format_exc()
    print(json.dumps([printed.getvalue(), fault]), flush=True)`;

/** PyTorch and transformers take seconds to load, so one process runs all of a file's scripts in turn. */
let server;
test.after.always(() => server?.end());

function startPython() {
  const child = spawn(process.env.PYTHON ?? 'python3', ['-c', SERVE_WITH_PYTHON], {
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  const [lines, closed] = [createInterface(child.stdout)[Symbol.asyncIterator](), once(child, 'close')];
  return {
    async ask(request) {
      child.stdin.write(`${JSON.stringify(request)}\n`);
      const { value } = await lines.next();
      return value ? JSON.parse(value) : ['', `Python ended with ${await closed}`];
    },
    end: () => child.stdin.end() && closed,
  };
}

async function python(t, script, args, input = '') {
  server ??= startPython();
  const [printed, fault] = await server.ask([script, args, input]);
  t.is(fault, '');
  return JSON.parse(printed);
}

export const loadedByPython = (t, model, texts) => python(t, LOAD_WITH_PYTHON, [model, ...texts]);

/** The target's margin for each coalition of the words. */
export const maskedMargins = (t, model, target, words) => python(t, MASK_WITH_PYTHON, [model, target, ...words]);

export const statesByPython = (t, jobs) => python(t, STATES_WITH_PYTHON, [], JSON.stringify(jobs));

/** Each row is a text and its span. */
export const answersByPython = (t, model, answers, rows) =>
  python(t, ANSWERS_WITH_PYTHON, [join(ROOT, 'test/fixtures/make_answers.py')], JSON.stringify([model, answers, rows]));

/** Each cloud has `points` and `settings`. */
export const diagramsByPython = (t, clouds) => python(t, DIAGRAMS_WITH_PYTHON, [], JSON.stringify(clouds));

export const encoderFaults = (t, model) => python(t, ENCODER_WITH_PYTHON, [model]);

/** Each listed word with the syllables of each of its pronunciations. */
export const syllablesByCmudict = (t, words) => python(t, SYLLABLES_WITH_PYTHON, [], JSON.stringify(words));
