"""Gradient-boosted trees from XGBoost."""

import numpy as np
import xgboost
from xgboost.callback import EarlyStopping

from ..features.core.sampling import sample_rows
from .learner import Batch, Context, State
from .stopping import train_with_stopping

_BINS, _ROWS_TO_BIN = 64, 30_000


class XGBoost:
    _booster: xgboost.Booster

    def __init__(
        self,
        context: Context,
        rounds: int,
        learning_rate: float,
        depth: int,
        min_child_weight: float,
        column_share: float,
        row_share: float,
        l2: float,
    ) -> None:
        self._rounds = rounds
        self._threads = context.threads
        self._parameters = {
            "objective": "binary:logistic",
            "eta": learning_rate,
            "max_depth": depth,
            "min_child_weight": min_child_weight,
            "colsample_bytree": column_share,
            "subsample": row_share,
            "lambda": l2,
            "max_bin": _BINS,
            "seed": context.seed,
            "nthread": context.threads,
            "verbosity": 0,
        }

    def fit(self, batch: Batch, labels: np.ndarray) -> None:
        # The settings suit large tables. Small ones get shallower trees and lighter leaves.
        parameters = self._parameters | {
            "max_depth": min(self._parameters["max_depth"], max(2, int(np.log2(len(labels))) - 8)),
            "min_child_weight": min(self._parameters["min_child_weight"], len(labels) / 1000),
        }
        # Bin edges from a sample save most of the time that building the matrix takes.
        edges = xgboost.QuantileDMatrix(
            batch.dense[sample_rows(len(batch), _ROWS_TO_BIN)], max_bin=_BINS, nthread=self._threads
        )

        def matrix(rows: np.ndarray | slice, like: xgboost.DMatrix) -> xgboost.DMatrix:
            return xgboost.QuantileDMatrix(
                batch.dense[rows], labels[rows], ref=like, max_bin=_BINS, nthread=self._threads
            )

        def train(rounds: int, judges: np.ndarray | None) -> int:
            if judges is None:
                self._booster = xgboost.train(parameters, matrix(slice(None), edges), rounds)
                return rounds
            learn = matrix(~judges, edges)
            stop = EarlyStopping(rounds=max(20, rounds // 10), save_best=True)
            self._booster = xgboost.train(
                parameters,
                learn,
                rounds,
                evals=[(matrix(judges, learn), "judge")],
                callbacks=[stop],
                verbose_eval=False,
            )
            return self._booster.num_boosted_rounds()

        train_with_stopping(batch, self._rounds, train)

    def predict(self, batch: Batch) -> np.ndarray:
        return self._booster.inplace_predict(batch.dense)

    def importances(self) -> np.ndarray:
        gains = self._booster.get_score(importance_type="total_gain")
        return np.array([gains.get(f"f{column}", 0) for column in range(self._booster.num_features())])

    def state(self) -> State:
        return {"booster": np.frombuffer(self._booster.save_raw("ubj"), np.uint8)}

    def restore(self, state: State) -> None:
        self._booster = xgboost.Booster({"nthread": self._threads}, model_file=bytearray(state["booster"]))
