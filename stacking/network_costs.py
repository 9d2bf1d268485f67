"""The step that works out each network's token limit, epochs and time from the texts."""

from typing import Any

from ..models.networks.projection import project_cross_encoder, project_word_network
from ..steps.row_tables import RowTable
from ..steps.step import Call


def project(call: Call, networks: dict[str, dict[str, Any]]) -> dict[str, Any]:
    table = RowTable(call.inputs["sequences"])
    train = table.train()
    texts = {name: train[name].combine_chunks() for name in train.column_names}
    projections = {}
    for name, network in networks.items():
        held_out = table.train_rows // network["folds"]
        fitted, predicted, settings = table.train_rows - held_out, held_out + table.test_rows, dict(network["settings"])
        passed = min(1, settings.pop("gate", {"rows": fitted})["rows"] / fitted)
        given = texts, round(passed * fitted), round(passed * predicted), settings
        if network["learner"] == "cross_encoder":
            projections[name] = vars(project_cross_encoder(*given, call.inputs["pretrained"]))
        else:
            projections[name] = vars(project_word_network(*given, network["learner"]))
    return projections
