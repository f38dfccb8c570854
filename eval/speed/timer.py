"""Times commands with posix_spawn and wait4, because Node's own spawn adds more than a hook takes."""

import json
import os
import shutil
import sys
import time


def run(job: dict, input_file: str, output_file: str) -> tuple[float, float]:
    os.chdir(job["cwd"])
    files = [
        (os.POSIX_SPAWN_OPEN, 0, input_file, os.O_RDONLY, 0),
        (os.POSIX_SPAWN_OPEN, 1, output_file, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600),
        (os.POSIX_SPAWN_DUP2, 1, 2),
    ]
    program = shutil.which(job["command"][0]) or job["command"][0]
    started = time.perf_counter()
    _, _, usage = os.wait4(os.posix_spawn(program, job["command"], job["env"], file_actions=files), 0)
    elapsed = time.perf_counter() - started
    return elapsed * 1000, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


request = json.load(sys.stdin)
results = [{"ms": [], "megabytes": 0} for _ in request["jobs"]]
for index, job in enumerate(request["jobs"]):
    with open(f"{request['scratch']}/input{index}", "w", encoding="utf-8") as file:
        file.write(job.pop("input", ""))
warm_ups = min(1, request["rounds"] - 1)
for round_number in range(warm_ups + request["rounds"]):
    for index, (job, result) in enumerate(zip(request["jobs"], results)):
        ms, megabytes = run(job, f"{request['scratch']}/input{index}", f"{request['scratch']}/output{index}")
        if round_number >= warm_ups:
            result["ms"].append(ms)
            result["megabytes"] = max(result["megabytes"], megabytes)
json.dump(results, sys.stdout)
