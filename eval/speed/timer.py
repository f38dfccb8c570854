"""Times commands with posix_spawn and wait4, because Node's own spawn adds more than a hook takes."""

import json
import os
import shutil
import sys
import time


def run(job: dict, step: dict, output_file: str) -> tuple[float, float]:
    os.chdir(job["cwd"])
    files = [
        (os.POSIX_SPAWN_OPEN, 0, step["input"], os.O_RDONLY, 0),
        (os.POSIX_SPAWN_OPEN, 1, output_file, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600),
        (os.POSIX_SPAWN_DUP2, 1, 2),
    ]
    program = shutil.which(step["command"][0]) or step["command"][0]
    started = time.perf_counter()
    _, _, usage = os.wait4(os.posix_spawn(program, step["command"], job["env"], file_actions=files), 0)
    elapsed = time.perf_counter() - started
    return elapsed * 1000, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


request = json.load(sys.stdin)
results = [{"ms": [], "megabytes": 0} for _ in request["jobs"]]
for number, step in enumerate(step for job in request["jobs"] for step in job["steps"]):
    text, step["input"] = step.get("input", ""), f"{request['scratch']}/input{number}"
    with open(step["input"], "w", encoding="utf-8") as file:
        file.write(text)
warm_ups = min(1, request["rounds"] - 1)
for round_number in range(warm_ups + request["rounds"]):
    for index, (job, result) in enumerate(zip(request["jobs"], results)):
        output = f"{request['scratch']}/output{index}"
        with open(output, "w", encoding="utf-8"):
            measured = [(step, run(job, step, output)) for step in job["steps"]]
        timed = [figures for step, figures in measured if not step.get("isUntimed")]
        if round_number >= warm_ups:
            result["ms"].append(sum(ms for ms, _ in timed))
            result["megabytes"] = max(result["megabytes"], *(megabytes for _, megabytes in timed))
json.dump(results, sys.stdout)
