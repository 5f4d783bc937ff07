"""InterpretML's Explainable Boosting Machine, with ten pairs. Prints its AUROC on each set of test cases."""
import json
import sys

import numpy as np
from interpret.glassbox import ExplainableBoostingClassifier
from sklearn.metrics import roc_auc_score

train, *tests = (json.loads(line) for line in open(sys.argv[1]))
# With its defaults of 50,000 rounds and three pairs for each feature, the essays take more than half an hour.
model = ExplainableBoostingClassifier(interactions=10, max_rounds=1000, n_jobs=int(sys.argv[2]), random_state=int(sys.argv[3]))
model.fit(np.array(train["features"]), train["labels"])
print(json.dumps([roc_auc_score(test["labels"], model.decision_function(np.array(test["features"]))) for test in tests]))
