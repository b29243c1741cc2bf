"""What the tests of the chart share."""

import copy
import json
import os
import unittest
from pathlib import Path

from kubelet import run

CHART = Path(__file__).resolve().parents[3] / "helm/sortie"
# The API server that helm.sh has started.
CLUSTER = json.loads(Path(os.environ["KUBECONFIG"]).read_text())["clusters"][0]["cluster"]


class ChartCase(unittest.TestCase):
    """Each test has a namespace that enforces the restricted profile."""

    def setUp(self):
        self.namespace = f"test-{os.urandom(4).hex()}"
        labels = {f"pod-security.kubernetes.io/{mode}": "restricted" for mode in ("enforce", "warn")}
        # No controller runs that would make the service account, or publish the certificate.
        self.create(
            {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": self.namespace, "labels": labels}},
            {"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "default"}},
            {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "kube-root-ca.crt"},
             "data": {"ca.crt": Path(CLUSTER["certificate-authority"]).read_text()}})

    def kubectl(self, *arguments, stdin=None):
        return run("kubectl", "-n", self.namespace, *arguments, stdin=stdin)

    def create(self, *objects):
        self.kubectl("create", "-f-", stdin="\n".join(map(json.dumps, objects)))

    def get(self, *what):
        return json.loads(self.kubectl("get", *what, "-ojson"))

    def helm(self, action, release="sortie", *options, **values):
        return run("helm", "-n", self.namespace, action, release, str(CHART), *options, "-f-", stdin=json.dumps(values))

    def data(self, kind, name):
        return self.get(kind, name)["data"]

    def secret(self):
        return self.data("secret", "sortie")

    def claim(self, ordinal):
        """Makes the claim that the StatefulSet's controller would."""
        self.create({
            "apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": {"name": f"data-sortie-{ordinal}"},
            "spec": {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}})


def pod_of(stateful_set, ordinal):
    """The pod that the StatefulSet's controller would make."""
    pod = {"apiVersion": "v1", "kind": "Pod", **copy.deepcopy(stateful_set["spec"]["template"])}
    name = pod["metadata"]["name"] = f"{stateful_set['metadata']['name']}-{ordinal}"
    for claim in stateful_set["spec"]["volumeClaimTemplates"]:
        volume = claim["metadata"]["name"]
        pod["spec"]["volumes"].append({"name": volume, "persistentVolumeClaim": {"claimName": f"{volume}-{name}"}})
    return pod
