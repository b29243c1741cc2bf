"""Runs the chart's pods as processes, which ask the real API server whether they are to leave."""

import json
import os
import sys
import time

from chart_case import CLUSTER, ChartCase, pod_of
from kubelet import environment, read_secret, run
from processes import JAR, Machine


class AsProcesses(ChartCase):
    def setUp(self):
        if not (JAR.exists() and "JAVA_HOME" in os.environ):
            print(f"\n*** SKIPPED: the chart's pods as processes. They need JAVA_HOME and {JAR.name}. ***", file=sys.stderr)
            self.skipTest("no jar")
        super().setUp()
        self.machine = Machine(self, CLUSTER["server"], f"sortie-peers.{self.namespace}.svc.cluster.local")
        self.addCleanup(self.machine.close)

    def install(self, **values):
        self.helm("install", **values)
        self.stateful_set = self.get("statefulset", "sortie")
        self.key = read_secret(self, "sortie")["api-key-default"]

    def start(self, *ordinals):
        replicas = [self.machine.start(pod_of(self.stateful_set, ordinal)) for ordinal in ordinals]
        for replica in replicas:
            self.eventually(replica, lambda: run("curl", "-fsS", f"{replica.ip}:8081/actuator/health/readiness"))
        return replicas

    def eventually(self, replica, check):
        deadline = time.monotonic() + 180
        while True:
            try:
                return check()
            except AssertionError as failure:
                if time.monotonic() > deadline or replica.poll() is not None:
                    self.fail(f"{failure}\n{replica.log.read_text()}")
                time.sleep(0.5)

    def call(self, url, *options, stdin=None):
        return run("curl", "-sS", "--fail-with-body", "-H", f"Authorization: Bearer {self.key}", *options, url, stdin=stdin)

    def stop(self, *replicas):
        for replica in replicas:
            replica.terminate()
        for replica in replicas:
            self.assertEqual(replica.wait(180), 143)

    def await_cluster(self, replica, voters, missing):
        def check():
            cluster = json.loads(self.call(f"{replica.ip}:8080/v1/cluster"))
            self.assertEqual((sum(each["voter"] for each in cluster["replicas"]), len(cluster["missing"])), (voters, missing))
        self.eventually(replica, check)

    def test_a_pod_hands_over_only_if_the_stateful_set_goes_on_without_it(self):
        self.install(autoscaling={"enabled": True}, shutdown={"delay": 0})
        self.kubectl("scale", "statefulset/sortie", "--replicas=4")
        first, second, third, last = self.start(0, 1, 2, 3)
        self.await_cluster(first, voters=4, missing=0)
        job = ":8080/v1/jobs/only"
        self.assertRaisesRegex(AssertionError, "copies", self.call, f"{last.ip}{job}?copies=4", "-T-", stdin="b\na\n")
        self.call(f"{last.ip}{job}?copies=1", "-T-", stdin="b\na\n")

        self.stop(last)
        self.await_cluster(first, voters=3, missing=1)
        self.assertRaisesRegex(AssertionError, "503", self.call, f"{first.ip}{job}/result")
        self.assertNotRegex(last.log.read_text(), "leaving the cluster|Could not read")

        [last] = self.start(3)
        self.kubectl("scale", "statefulset/sortie", "--replicas=3")
        self.stop(last)
        self.assertIn("has left the cluster", last.log.read_text())
        self.assertEqual(self.call(f"{first.ip}{job}/result"), "a\nb\n")
        self.await_cluster(first, voters=3, missing=0)

        self.kubectl("scale", "statefulset/sortie", "--replicas=0")
        self.stop(third)
        self.assertNotRegex(third.log.read_text(), "leaving the cluster|Could not read")

        self.kubectl("scale", "statefulset/sortie", "--replicas=1")
        self.kubectl("delete", "rolebinding", "sortie")
        self.stop(second)
        self.assertRegex(second.log.read_text(), "Could not read .*status 403")
        self.assertNotIn("leaving the cluster", second.log.read_text())

    def test_one_replica_serves_tls_and_takes_a_new_certificate_and_key_without_a_restart(self):
        old = self.issue_certificate("old")
        self.install(replicas=1, tls={"existingSecret": "tls"}, callers={"default": {"diskQuota": "1GB"}})
        [replica] = self.start(0)
        self.assertIn("sortie_jobs_queued", run("curl", "-fsS", f"{replica.ip}:8081/actuator/prometheus"))

        def sort(certificate):
            lines = [f"{number:07}\n" for number in range(300_000)]
            options = ("--cacert", certificate, "--connect-to", f"::{replica.ip}:8080", "--data-binary", "@-")
            answer = self.call("https://sortie.test/v1/sort?format=text", *options, stdin="".join(reversed(lines)))
            self.assertTrue(answer == "".join(lines))
        sort(old)

        self.kubectl("create", "-f-", stdin=run("helm", "-n", self.namespace, "get", "hooks", "sortie"))
        hook = self.get("pod", "sortie-test")
        variables = [f"{name}={value}" for name, value in {**environment(self, hook, ""), "HOST": replica.ip}.items()]
        run_hook = ("env", *variables, *hook["spec"]["containers"][0]["command"])
        self.assertEqual(run(*run_hook), "Sortie sorted a job.\n")

        new = self.issue_certificate("new")
        self.machine.mount(pod_of(self.stateful_set, 0))
        self.eventually(replica, lambda: sort(new))
        self.assertRaisesRegex(AssertionError, "certificate verify failed", run, *run_hook)

        old_key, self.key = self.key, os.urandom(16).hex()
        self.kubectl("patch", "secret", "sortie", "-p", json.dumps({"stringData": {"api-key-default": f"{old_key},{self.key}"}}))
        self.helm("upgrade", "sortie", "--reuse-values")
        self.assertEqual(self.get("statefulset", "sortie")["spec"], self.stateful_set["spec"])
        self.machine.mount(pod_of(self.stateful_set, 0))
        self.eventually(replica, lambda: sort(new))
        self.key = old_key
        sort(new)

    def issue_certificate(self, name):
        """Puts a new one in the Secret, and returns its file."""
        certificate, key = (str(self.machine.root / f"{name}.{suffix}") for suffix in ("crt", "key"))
        run("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=sortie.test",
            "-addext", "subjectAltName=DNS:sortie.test", "-out", certificate, "-keyout", key)
        secret = self.kubectl("create", "secret", "tls", "tls", "--cert", certificate, "--key", key, "--dry-run=client", "-ojson")
        self.kubectl("apply", "-f-", stdin=secret)
        return certificate
