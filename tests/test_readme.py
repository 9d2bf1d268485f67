"""The README's commands, run as they stand on files made from the sample."""

import re
import shlex
import shutil
import socket
from pathlib import Path

import pandas as pd

from qastack.cli.main import main

README = (Path(__file__).parent.parent / "README.md").read_text()


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", README, re.DOTALL)


def test_every_qastack_command_and_the_python_example_work(in_process, sample, monkeypatch):
    train, test = sample.train[:500], sample.test[:100].drop(columns="is_duplicate")
    Path("data").mkdir()
    for table, names in ((train, ("pairs.csv", "data/train.csv")), (test, ("new.csv", "data/test.csv"))):
        for name in names:
            table.to_csv(name, index=False)
    tickets = pd.DataFrame({"id": test["test_id"], "title": test["question1"], "project": "APP"})
    tickets.assign(duplicate_of=[""] * 99 + [test["test_id"][0]]).to_csv("tickets.csv", index=False)
    threads = sample.train.rename(columns={"question1": "question", "question2": "answer", "is_duplicate": "label"})
    threads[["question", "answer", "label"]].query("question != ''").to_csv("judged.csv", index=False)
    shutil.copy("judged.csv", "threads.csv")
    served = []
    monkeypatch.setattr("uvicorn.Server.run", lambda server, sockets: served.append(server.config.app))
    monkeypatch.setattr("socket.create_server", lambda *_, **__: socket.socket())

    lines = [line for block in blocks("sh") for line in block.splitlines() if line.startswith("qastack ")]
    assert len(lines) > 10
    for line in lines:
        assert main(shlex.split(line, comments=True)[1:]) == 0, line
    assert len(served) == 1 and len(pd.read_csv("submissions/kaggle.csv")) == 100
    for block in blocks("python"):
        exec(block, {})
