"""InterpretML's Explainable Boosting Machine, with its defaults. Prints its AUROC on each set of test cases."""
import json
import sys

import numpy as np
from interpret.glassbox import ExplainableBoostingClassifier
from sklearn.metrics import roc_auc_score

train, *tests = (json.loads(line) for line in open(sys.argv[1]))
model = ExplainableBoostingClassifier(n_jobs=int(sys.argv[2])).fit(np.array(train["features"]), train["labels"])
print(json.dumps([roc_auc_score(test["labels"], model.decision_function(np.array(test["features"]))) for test in tests]))
