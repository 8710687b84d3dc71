"""CrewAI on a load of independent tasks: one streaming crew each, with its default checkpoints."""

import json
import os
import resource
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlsplit

load = json.loads(Path(sys.argv[1]).read_text())
folder, server = load["folder"], urlsplit(load["url"])


def only_the_scripted_server(event: str, args: tuple) -> None:
    """A peer may reach for more than its model, such as a tokenizer to download."""
    address = {"socket.getaddrinfo": lambda: args[:2], "socket.connect": lambda: args[1]}.get(event)
    if address and address() != (server.hostname, server.port):
        raise OSError(f"Refused: {address()}")


sys.addaudithook(only_the_scripted_server)
os.environ.update(
    HOME=folder,
    CREWAI_STORAGE_DIR=folder,
    CREWAI_DISABLE_TELEMETRY="true",
    CREWAI_DISABLE_VERSION_CHECK="true",
    CREWAI_TRACING_ENABLED="false",
    OTEL_SDK_DISABLED="true",
)

# It reads those settings as it is imported.
from crewai import LLM, Agent, Crew, Task
from crewai.state.checkpoint_config import CheckpointConfig
from crewai.tools import tool


@tool("files_list")
def files_list(path: str) -> str:
    """Lists files."""
    return "\n".join(os.listdir(folder))


model = LLM(model="scripted", provider="openai", base_url=load["url"], api_key="none", stream=True, context_window_size=128_000)
checkpoints = Path(folder, "checkpoints")
checkpoint = CheckpointConfig(location=str(checkpoints))


def run(task: dict) -> None:
    agent = Agent(role="worker", goal="Do the task.", backstory="", llm=model, tools=[files_list])
    step = Task(description=task["instructions"], expected_output="An answer.", agent=agent)
    Crew(agents=[agent], tasks=[step], checkpoint=checkpoint).kickoff()


with ThreadPoolExecutor(load["slots"]) as pool:
    list(pool.map(run, load["tasks"]))

# A checkpoint that fails is only logged.
if not any(checkpoints.rglob("*.json")):
    sys.exit("CrewAI stored no checkpoint.")

used = resource.getrusage(resource.RUSAGE_SELF)
usage = {"cpuMs": (used.ru_utime + used.ru_stime) * 1000, "peakMiB": used.ru_maxrss / 1024}
print(json.dumps(usage), file=sys.stderr)
