import pytest

from qastack import InputError
from qastack.configs.loading import PRESETS
from qastack.features.catalog import PAIR_FAMILIES
from qastack.jobs.duplicates.task import TASK


def extending_fast(tmp_path, text):
    path = tmp_path / "mine.toml"
    path.write_text(f'extends = "fast"\n{text}')
    return TASK.load_config(path)


@pytest.mark.parametrize("preset", PRESETS)
def test_each_family_of_a_preset_is_read_by_some_model(preset):
    config = TASK.load_config(preset)
    assert (
        set(config.features)
        <= {name for model in config.models for name in config.families_of(model)}
        <= {*PAIR_FAMILIES}
    )


def test_a_file_changes_adds_and_drops_models(tmp_path):
    config = extending_fast(
        tmp_path,
        'layer2.xgboost = false\n[layer1.lightgbm]\nleaves = 7\n[layer1.mine]\nlearner = "logistic"\ninputs = ["bags"]',
    )
    fast = TASK.load_config("fast")
    assert config.layer1["lightgbm"] == fast.layer1["lightgbm"].model_copy(update={"leaves": 7})
    assert list(config.layer1) == [*fast.layer1, "mine"]
    assert set(fast.layer2) - set(config.layer2) == {"xgboost"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("fold = 3", "unknown key 'fold'; did you mean 'folds'"),
        ("[layer1.lightgbm]\nlaeves = 3", "layer1.lightgbm: unknown key 'laeves'; did you mean 'leaves'"),
        ("[layer1.lightgbm]\nleaves = 'many'", "layer1.lightgbm.leaves: Input should be a valid integer"),
        ("[layer1.lihgtgbm]\nleaves = 3", "unknown learner 'lihgtgbm'; did you mean 'lightgbm'"),
        ("layer2.xgbost = false", "unknown model 'xgbost'; did you mean 'xgboost'"),
        ("[layer1.lightgbm]\nn_estimators = 3", "The choices are: .*rounds"),
        ("[layer1.lightgbm]\nleaves = [3, 4]", "put the list in the model's `grid`"),
        ("[layer1.words]\ninputs = ['bags']", "needs a `learner` key"),
        ("features = ['fuzy']", "did you mean 'fuzzy'"),
        ("[layer1.mlp]\ninputs = ['grahp']", "did you mean 'graph'"),
        ("[layer1.mlp]\ninputs = ['weighted']", "for layer 2 only"),
        ("[layer1.lightgbm]\ninputs = ['bags']", "lightgbm cannot read 'bags'"),
        ("[layer1.mlp]\nfolds = 2", "divisor of 5"),
        ("folds = 6\n[layer1.lightgbm]\nfolds = 2", "cannot merge folds"),
        ("[layer1.'../up']\ninputs = ['text']", "a model's name has only"),
        ("folds = many", "cannot be read as TOML.*line 2"),
    ],
)
def test_a_bad_setting_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        extending_fast(tmp_path, text)


def test_a_misspelt_preset_and_a_loop_are_refused(tmp_path):
    with pytest.raises(InputError, match="did you mean 'fast'"):
        TASK.load_config("fsat")
    (tmp_path / "a.toml").write_text('extends = "a.toml"')
    with pytest.raises(InputError, match="extends itself"):
        TASK.load_config(tmp_path / "a.toml")
