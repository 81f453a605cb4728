"""Times the Python package. bench_features.py runs it with a task as JSON, and reads its figures as JSON."""

import base64
import json
import sys
from pathlib import Path
from time import perf_counter

task = json.loads(Path(sys.argv[1]).read_text())
start = perf_counter()
import nmtx  # noqa: E402, since the import is timed

translator = nmtx.Translator(task["models"], **task["options"])
translator.translate(["This warms it up."])
started, latencies = perf_counter() - start, []
for line in task["single"]:
    sent = perf_counter()
    translator.translate([line])
    latencies.append(perf_counter() - sent)
start = perf_counter()
if document := task["document"]:
    output = translator.translate_document(base64.b64decode(document["content"]), document["kind"]).content
else:
    output = "".join(line + "\n" for line in translator.translate(task["lines"])).encode()
figures = {"start": started, "latencies": latencies, "seconds": perf_counter() - start}
print(json.dumps(figures | {"output": base64.b64encode(output).decode()}))
