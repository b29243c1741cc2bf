"""Stands in for the kubelet and the cluster's DNS: runs the pods that an API server holds as Docker containers."""

import os
import tempfile
from pathlib import Path

from kubelet import environment, files_of, project, run

SUBNET = "10.213.77."


class Node:
    """A Docker network with no route out, and the containers and volumes on it."""

    def __init__(self, api):
        self.api = api
        self.files = tempfile.TemporaryDirectory()
        self.name = f"sortie-helm-{os.getpid()}"
        self.containers, self.volumes, self.last_host = set(), set(), 1
        run("docker", "network", "create", "--internal", "--subnet", SUBNET + "0/24", self.name)

    def close(self):
        if self.containers:
            run("docker", "rm", "-fv", *self.containers)
        if self.volumes:
            run("docker", "volume", "rm", *self.volumes)
        run("docker", "network", "rm", self.name)
        self.files.cleanup()

    def start(self, pod, host_names=()):
        """Starts the pod's one container, at an address that none has had, and returns the container's id."""
        spec, name = pod["spec"], pod["metadata"]["name"]
        [container] = spec["containers"]
        self.last_host += 1
        ip = SUBNET + str(self.last_host)
        limit = container["resources"]["limits"]["memory"].lower().removesuffix("i")
        options = ["--network", self.name, "--ip", ip, "--hostname", name, "--no-healthcheck"]
        options += ["--memory", limit, "--memory-swap", limit]
        options += ["--stop-timeout", str(spec["terminationGracePeriodSeconds"])]
        options += [f"--network-alias={host}" for host in host_names]
        options += [f"--env={key}={value}" for key, value in environment(self.api, pod, ip).items()]
        options += security_options({**spec["securityContext"], **container["securityContext"]})
        options += self.mounts(pod, container)
        command = container.get("command", [])
        if command:
            options += ["--entrypoint", command[0]]
        started = run("docker", "run", "-d", *options, container["image"], *command[1:], *container.get("args", []))
        self.containers.add(started.strip())
        return started.strip()

    def mounts(self, pod, container):
        volumes = {volume["name"]: volume for volume in pod["spec"].get("volumes", [])}
        for mount in container.get("volumeMounts", []):
            volume = volumes[mount["name"]]
            if "emptyDir" in volume:
                yield f"--tmpfs={mount['mountPath']}:mode=1777"
            elif files := files_of(self.api, pod, volume):
                directory = Path(self.files.name, pod["metadata"]["name"], volume["name"])
                project(files, directory)
                yield f"--volume={directory}:{mount['mountPath']}:ro"
            else:
                claim = f"{self.name}-{volume['persistentVolumeClaim']['claimName']}"
                self.volumes.add(claim)
                yield f"--volume={claim}:{mount['mountPath']}:{'ro' if mount.get('readOnly') else 'rw'}"


def security_options(context):
    """Docker's default seccomp profile is what RuntimeDefault asks for."""
    yield f"--user={context['runAsUser']}:{context['runAsGroup']}"
    yield from (f"--cap-drop={capability}" for capability in context["capabilities"]["drop"])
    if context["readOnlyRootFilesystem"]:
        yield "--read-only"
    if not context["allowPrivilegeEscalation"]:
        yield "--security-opt=no-new-privileges"


def run_beside(container, *command, stdin=None):
    """Runs a program of this machine in the container's network, where localhost is what a port-forward reaches."""
    pid = run("docker", "inspect", "-f", "{{.State.Pid}}", container).strip()
    return run("nsenter", "--net", "--target", pid, *command, stdin=stdin)
