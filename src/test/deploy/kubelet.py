"""What a kubelet gives a pod from the API server: its variables, and the files of its Secrets and tokens."""

import base64
import re
import shutil
import subprocess
import tempfile
from pathlib import Path


def run(*command, stdin=None):
    """Returns the output of a command, which must succeed."""
    done = subprocess.run(command, input=stdin, capture_output=True, text=True, timeout=180)
    if done.returncode:
        raise AssertionError(f"{command[0]} failed: {done.stdout}{done.stderr}")
    return done.stdout


def read_secret(api, name):
    return {key: base64.b64decode(value).decode() for key, value in api.data("secret", name).items()}


def environment(api, pod, ip):
    variables = {}
    for variable in pod["spec"]["containers"][0]["env"]:
        source = variable.get("valueFrom", {})
        if reference := source.get("secretKeyRef"):
            value = read_secret(api, reference["name"])[reference["key"]]
        elif reference := source.get("configMapKeyRef"):
            value = api.data("configmap", reference["name"])[reference["key"]]
        elif source:
            value = {"status.podIP": ip, "metadata.name": pod["metadata"]["name"]}[source["fieldRef"]["fieldPath"]]
        else:
            value = re.sub(r"\$\((\w+)\)", lambda found: variables.get(found[1], found[0]), variable["value"])
        variables[variable["name"]] = value
    return variables


def files_of(api, pod, volume):
    """The content of each file of a secret or projected volume, or None for another kind."""
    if secret := volume.get("secret"):
        entries = read_secret(api, secret["secretName"])
        return {item["path"]: entries[item["key"]] for item in secret["items"]} if "items" in secret else entries
    if "projected" not in volume:
        return None
    files = {}
    for source in volume["projected"]["sources"]:
        if token := source.get("serviceAccountToken"):
            files[token["path"]] = api.kubectl("create", "token", pod["spec"]["serviceAccountName"])
        else:
            files |= api.data("configmap", source["configMap"]["name"])
    return files


def project(files, directory):
    """Writes or updates a volume. Each file is a link through ..data, which moves to a new directory in one step."""
    directory.mkdir(parents=True, exist_ok=True)
    version = Path(tempfile.mkdtemp(prefix="..", dir=directory))
    version.chmod(0o755)
    for name, content in files.items():
        (version / name).write_text(content)
    current, following = directory / "..data", directory / "..data_tmp"
    previous = current.resolve() if current.exists() else None
    following.symlink_to(version.name)
    following.replace(current)
    for name in files:
        if not (directory / name).is_symlink():
            (directory / name).symlink_to(f"..data/{name}")
    if previous:
        shutil.rmtree(previous)
