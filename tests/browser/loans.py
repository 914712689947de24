"""An uploaded model on screen, and what brute force says that the screen should show."""

import json
import pickle
import re
from urllib.parse import urlencode

import pytest


class Loans:
    def __init__(self, client, table, model):
        self.table, self.model = table, model
        self.features = list(model.feature_names_in_)
        self.dataset_id = client.add_table(table, target="default")
        self.model_id = client.add_model(self.dataset_id, pickle.dumps(model))
        self.rows = table.assign(predicted=model.predict(table[self.features]))

    def path(self, tab, **params):
        texts = {
            k: v if isinstance(v, str) else json.dumps(v, default=int) for k, v in params.items()
        }
        return f"/datasets/{self.dataset_id}/{tab}?{urlencode({'model': self.model_id} | texts)}"

    def probability(self, row, omitted=()):
        """The percentage for "yes", with the omitted values taken from each row in turn."""
        kept = {name: row[name] for name in self.features if name not in omitted}
        return 100 * self.model.predict_proba(self.table[self.features].assign(**kept))[:, 1].mean()

    def difference(self, row, *omitted):
        return self.probability(row) - self.probability(row, omitted)


def as_printed(number):
    return pytest.approx(number, abs=0.051)


def bar(scope, label):
    """The number on a bar, once it has one."""
    pattern = re.compile(rf"^{re.escape(label)}: ([+−]?[\d,.]+)")
    text = scope.get_by_role("listitem").filter(has_text=pattern).text_content()
    return float(pattern.match(text)[1].replace("−", "-").replace(",", ""))
