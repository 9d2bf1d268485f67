import hashlib
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread
from types import SimpleNamespace

import pandas as pd
import pytest
from huggingface_hub import constants

import qastack
from qastack.errors import InputError
from qastack.features.neural import download
from qastack.features.neural.checkpoint import locate
from qastack.features.neural.recipe import read_recipe
from qastack.stacking.pretrained import pretrained_folders


@pytest.fixture
def hub(own_bert, tmp_path, monkeypatch):
    """Serves `own_bert` under any name. A request that is in `stalls` is never answered to its end."""
    hub, over = SimpleNamespace(stalls=[], is_mirror=False, requests=[], lines=[]), Event()
    hub.say = hub.lines.append

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            name = self.path.partition("/resolve/main/")[2]
            hub.requests.append((self.command, name))
            if self.command == "HEAD" and ("HEAD", name) in hub.stalls:
                return over.wait()
            exists = (own_bert / name).is_file()
            content = (own_bert / name).read_bytes() if exists else b""
            self.send_response(200 if exists else 404)
            self.send_header("X-Error-Code", "" if exists or hub.is_mirror else "EntryNotFound")
            self.send_header("X-Repo-Commit", "a" * 40)
            self.send_header("ETag", hashlib.sha1(content).hexdigest())
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            if ("GET", name) in hub.stalls and self.command == "GET":
                self.wfile.write(content[:100])
                over.wait()
            elif self.command == "GET":
                self.wfile.write(content)

        do_HEAD = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=(0.01,)).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
        monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path / "assets"))
        yield hub
        over.set()
        server.shutdown()


@pytest.mark.parametrize("is_mirror", [False, True])
def test_absent_files_are_asked_for_only_once(hub, is_mirror):
    hub.is_mirror = is_mirror
    folder = locate("some/model")
    hub.requests.clear()
    assert locate("some/model") == folder
    assert hub.requests == []


def test_a_model_is_fetched_with_its_pooling_and_with_progress(hub, own_bert, monkeypatch):
    monkeypatch.setattr(download, "_REPORT_SECONDS", 0)
    (own_bert / "1_Pooling").mkdir()
    (own_bert / "1_Pooling/config.json").write_text('{"pooling_mode": "cls"}')
    folder = locate("some/model", hub)
    assert (folder / "model.safetensors").read_bytes() == (own_bert / "model.safetensors").read_bytes()
    assert read_recipe(folder).pooling == "cls"
    assert "Downloading some/model" in hub.lines[0] and hub.lines[-1].endswith("MB")


def test_a_stalled_download_is_given_up_and_can_be_tried_again(hub, tmp_path, monkeypatch):
    hub.stalls = [("GET", "model.safetensors")]
    with monkeypatch.context() as patch, pytest.raises(InputError, match="'some/model'.*nothing arrived for 5 seconds"):
        patch.setattr(download, "_STALL_SECONDS", 5)
        locate("some/model")
    assert not list(tmp_path.rglob("*.incomplete"))
    hub.stalls = []
    assert (locate("some/model") / "model.safetensors").is_file()


def test_a_deadline_ends_the_wait(hub):
    hub.stalls = [("HEAD", "config.json")]
    with pytest.raises(InputError, match="the time limit came first.*--config fast"):
        locate("some/model", deadline=time.monotonic() + 1)


def test_a_run_with_a_time_limit_goes_on_without_a_stalled_model(
    hub, toy_task, tmp_path, in_process, capsys, monkeypatch
):
    def sooner(config, data, cache, progress, deadline):
        assert deadline <= time.monotonic() + 1800
        return pretrained_folders(config, data, cache, progress, deadline=time.monotonic() + 0.5)

    monkeypatch.setattr("qastack.stacking.run.pretrained_folders", sooner)
    hub.stalls = [("HEAD", "config.json")]
    pairs, labels = toy_task(200, seed=0)
    (tmp_path / "mine.toml").write_text("""features = ["surface"]
pretrained.cross_encoder = "some/model"
layer1.logistic.inputs = ["text"]
layer1.cross_encoder.inputs = ["sequences"]
layer2.logistic.inputs = ["layer1"]
""")
    table = pd.DataFrame(pairs, columns=["question1", "question2"]).assign(label=labels)
    options = {"config": tmp_path / "mine.toml", "work": tmp_path / "work", "progress": qastack.ConsoleProgress()}
    result = qastack.run(table, time_limit="60m", cv_only=True, **options)
    assert "Left out what needs some/model: its download did not end" in capsys.readouterr().err
    assert "cross_encoder" not in [model.name for model in result.models]


def test_without_a_network_the_cause_is_named(hub, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    with pytest.raises(InputError, match=r"could not be downloaded from Hugging Face \(OfflineModeIsEnabled\)"):
        locate("some/model")


def test_a_mistyped_folder_is_not_looked_for_on_the_hub(hub, tmp_path):
    with pytest.raises(InputError, match="is not a folder"):
        locate(tmp_path / "no such folder")
    assert hub.requests == []


def test_a_read_only_cache_does_not_stop_a_local_model(own_bert, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path / "file" / "assets"))
    assert (locate(own_bert) / "model.safetensors").read_bytes() == (own_bert / "model.safetensors").read_bytes()
