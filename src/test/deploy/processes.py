"""Stands in for the kubelet and the cluster's DNS without Docker: runs pods as processes of target/sortie.jar on loopback."""

import os
import random
import re
import subprocess
import tempfile
from pathlib import Path

from kubelet import environment, files_of, project

JAR = Path(__file__).resolve().parents[3] / "target/sortie.jar"


class Machine:
    """Each pod has a loopback address of its own, and a directory in place of each of its mounts."""

    def __init__(self, api, api_server, peers_name):
        self.api, self.api_server, self.peers_name = api, api_server, peers_name
        self.scratch = tempfile.TemporaryDirectory()
        self.root = Path(self.scratch.name)
        self.subnet = f"127.{random.randrange(1, 255)}.{random.randrange(255)}."
        self.processes = []

    def close(self):
        for process in self.processes:
            process.kill()
            process.wait()
        self.scratch.cleanup()

    def start(self, pod):
        """Returns the process, with the pod's address as `ip` and its output in the file `log`."""
        ip = self.subnet + str(len(self.processes) + 1)
        home = self.root / pod["metadata"]["name"]
        mounts = "|".join(self.mount(pod))
        # Keeps the service off all other addresses, and the paths inside the pod's directory.
        variables = {
            name: re.sub(f"^(configtree:|file:)?(?=({mounts})(/|$))", lambda found: f"{found[0]}{home}", value)
            .replace("https://kubernetes.default.svc", self.api_server).replace("0.0.0.0", ip)
            for name, value in environment(self.api, pod, ip).items()}
        hosts = self.root / "hosts"
        with hosts.open("a") as names:
            print(ip, self.peers_name, file=names)
        log = self.root / f"{ip}.log"
        with log.open("w") as output:
            process = subprocess.Popen(
                [f"{os.environ['JAVA_HOME']}/bin/java", "-Xmx192m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC",
                 f"-Djdk.net.hosts.file={hosts}", "-jar", JAR, "--sortie.memory=32MB", "--sortie.warm-up=false",
                 *pod["spec"]["containers"][0].get("args", [])],
                env=variables, cwd=home, stdout=output, stderr=output)
        process.ip, process.log = ip, log
        self.processes.append(process)
        return process

    def mount(self, pod):
        """Makes or updates the pod's volumes, and returns their paths in the pod."""
        volumes = {volume["name"]: volume for volume in pod["spec"]["volumes"]}
        mounts = pod["spec"]["containers"][0]["volumeMounts"]
        for mount in mounts:
            directory = self.root / (pod["metadata"]["name"] + mount["mountPath"])
            directory.mkdir(parents=True, exist_ok=True)
            if files := files_of(self.api, pod, volumes[mount["name"]]):
                project(files, directory)
        return [mount["mountPath"] for mount in mounts]
