"""Runs cases on the real agent tools, and counts how often each file reaches the model.

A case has `id`, `tool` and `files`, and may have `links`, `cwd` (where the tool starts) and `read`
(a file that it then opens). The word MARK stands for its file. Start this through scripts/observe.
"""

import argparse
import json
import os
import socket
import subprocess
import sys
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from observe_tools import AGENTS, Agent, Call

RECORDED = Path(__file__).resolve().parent.parent / "tests/data/observed"

Case = dict[str, Any]


def converse(agent: Agent, modules: Path, repo: Path, cwd: str, call: Call | None) -> list[str]:
    """All that the tool sends to a model which makes this one call."""
    requests: list[str] = []
    pending = [call]

    class Model(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            body = self.rfile.read(int(self.headers["content-length"])).decode(errors="replace")
            requests.append(body)
            is_turn = pending and (not call or f'"{call[0]}"' in body)
            self.send_response(200)
            self.send_header("content-type", "text/event-stream")
            self.end_headers()
            for event in agent.answer(pending.pop() if is_turn else None):
                name = f"event: {event['type']}\n" if "type" in event else ""
                self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Model) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        (home := repo.parent / "home").mkdir()
        own = agent.prepare(f"http://127.0.0.1:{server.server_port}", home, repo)
        done = subprocess.run(
            [str(modules / agent.command[0]), *agent.command[1:]],
            cwd=repo / cwd,
            env={**own, "HOME": str(home), "PATH": os.environ["PATH"]},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=180,
        )
        server.shutdown()
    if not requests or pending:
        raise RuntimeError(f"the tool did not get that far:\n{done.stdout}{done.stderr}")
    return requests


def observe(case: Case, modules: Path) -> Case:
    agent = AGENTS[case["tool"]]
    marks = {path: f"qz{index:04}zq" for index, path in enumerate(case["files"])}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        repo = Path(scratch, "repo")
        subprocess.run(["git", "init", "-q", repo], check=True)
        for path in (*marks, *case.get("links", ())):
            (repo / path).parent.mkdir(parents=True, exist_ok=True)
            if path in marks:
                (repo / path).write_bytes(case["files"][path].replace("MARK", marks[path]).encode())
            else:
                (repo / path).symlink_to(case["links"][path])
        call = agent.read(str(repo / case["read"])) if "read" in case else None
        requests = converse(agent, modules, repo, case.get("cwd", ""), call)
    counts = {path: max(each.count(mark) for each in requests) for path, mark in marks.items()}
    version = json.loads((modules / agent.package / "package.json").read_text())["version"]
    return {**case, "version": version, "loaded": {p: n for p, n in counts.items() if n}}


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/observe", description=__doc__)
    parser.add_argument("tools", type=Path, help="supplied by scripts/observe")
    parser.add_argument("files", nargs="*", type=Path, help="default: the recorded cases")
    parser.add_argument("--only", default="", help="the cases with this text in `tool/id`")
    parser.add_argument("--write", action="store_true", help="record the results")
    args = parser.parse_intermixed_args()
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("this is not a network namespace with loopback alone; use scripts/observe")
    differing = 0
    for file in args.files or sorted(RECORDED.glob("*.jsonl")):
        cases = [json.loads(line) for line in file.read_bytes().splitlines()]
        for index, old in enumerate(cases):
            if args.only in (name := f"{old['tool']}/{old['id']}"):
                cases[index] = new = observe(old, args.tools.resolve() / "node_modules")
                was, now = old.get("loaded", {}), new["loaded"]
                for path in (p for p in old["files"] if was.get(p) != now.get(p)):
                    print(f"{name}: {path}: {was.get(path, 0)} -> {now.get(path, 0)}", flush=True)
                differing += was != now
        if args.write:
            lines = (json.dumps(case, ensure_ascii=False) + "\n" for case in cases)
            file.write_bytes("".join(lines).encode())
    print(f"{differing} cases differ from the record")
    return int(differing > 0 and not args.write)


if __name__ == "__main__":
    sys.exit(main())
