"""Tests of the Helm chart. helm.sh provides the tools and the API server."""

import base64
import copy
import json
import os
import random
import subprocess
import sys
import time
import unittest

from chart_case import CHART, ChartCase, pod_of
from kubelet import run
from pods import Node, run_beside
from processes_test import AsProcesses  # noqa: F401 (unittest finds it here)

IMAGE = "sortie:test"


def variables(stateful_set):
    [container] = stateful_set["spec"]["template"]["spec"]["containers"]
    return {variable["name"]: variable.get("value", variable.get("valueFrom")) for variable in container["env"]}


def store_settings(stateful_set):
    prefix = "SORTIE_STORES_"
    return {name.removeprefix(prefix): value for name, value in variables(stateful_set).items() if name.startswith(prefix)}


class OnTheApiServer(ChartCase):
    def test_upgrade_keeps_the_secrets(self):
        run("helm", "lint", "--strict", str(CHART))
        self.helm("install")
        before = self.secret()
        self.assertEqual(len(set(before.values())), 2)
        self.helm("upgrade", apiKeys=["default", "bob"])
        after = self.secret()
        self.assertNotIn(after.pop("api-key-bob"), before.values())
        self.assertEqual(after, before)

    def test_scaling_takes_one_upgrade_and_restarts_nobody(self):
        self.helm("install")
        installed = self.get("statefulset", "sortie")
        self.assertNotIn("scaling down", self.helm("upgrade", replicas=7))
        self.claim(6)
        self.assertIn("delete pvc data-sortie-4 data-sortie-5 data-sortie-6\n", self.helm("upgrade", replicas=4))
        self.assertEqual(self.get("statefulset", "sortie")["spec"], {**installed["spec"], "replicas": 4})
        size = variables(installed)["SORTIE_CLUSTER_SIZE"]["configMapKeyRef"]
        self.assertEqual(self.data("configmap", size["name"])[size["key"]], "4")
        self.assertRaisesRegex(AssertionError, "cannot become a standalone", self.helm, "upgrade", replicas=1)

    def test_without_a_hand_over_pods_get_no_token_and_leave_one_at_a_time(self):
        off = {"handOver": 0}
        self.helm("install", replicas=5, shutdown=off)
        self.assertNotIn("serviceAccountToken", json.dumps(self.get("statefulset", "sortie")["spec"]))
        self.assertEqual(self.get("role,rolebinding")["items"], [])
        # The pods that would leave have no token, whatever the new values say.
        self.assertRaisesRegex(AssertionError, "first set replicas=4", self.helm, "upgrade", replicas=3)
        self.helm("upgrade", replicas=4, shutdown=off)
        self.claim(4)
        self.assertRaisesRegex(AssertionError, "delete the claim data-sortie-4", self.helm, "upgrade", replicas=3, shutdown=off)

    def test_replicas_may_read_their_own_scale_and_nothing_else(self):
        self.helm("install")
        self.helm("install", "other")
        account = f"--as=system:serviceaccount:{self.namespace}:sortie"
        self.kubectl(account, "get", "statefulset", "sortie", "--subresource=scale")
        for command in ("get statefulset other-sortie --subresource=scale", "get statefulset sortie", "get secret sortie",
                        "scale statefulset sortie --replicas=4"):
            self.assertRaisesRegex(AssertionError, "forbidden", self.kubectl, account, *command.split())

    def test_an_upgrade_keeps_the_count_of_the_autoscaler(self):
        on = {"enabled": True, "maxReplicas": 9}
        self.helm("install", replicas=4, autoscaling=on)
        scaler = self.get("hpa", "sortie")["spec"]
        self.assertEqual((scaler["minReplicas"], scaler["maxReplicas"]), (4, 9))
        self.assertEqual(scaler["metrics"][0]["pods"]["metric"], {"name": "sortie_jobs_queued"})
        self.kubectl("scale", f"{scaler['scaleTargetRef']['kind']}/{scaler['scaleTargetRef']['name']}", "--replicas=7")
        self.assertNotIn("scaling down", self.helm("upgrade", replicas=4, autoscaling=on, podLabels={"a": "b"}))
        stateful_set = self.get("statefulset", "sortie")
        self.assertEqual(stateful_set["spec"]["replicas"], 7)
        copies = variables(stateful_set)["SORTIE_CLUSTER_MAX_COPIES"]["configMapKeyRef"]
        self.assertEqual(self.data("configmap", copies["name"])[copies["key"]], "4")
        self.helm("upgrade", "sortie", "--force-conflicts", replicas=5)
        self.assertEqual(self.get("statefulset", "sortie")["spec"]["replicas"], 5)

    def test_one_replica_is_no_cluster_and_stops_before_it_becomes_one(self):
        self.helm("install", replicas=1)
        stateful_set = self.get("statefulset", "sortie")
        self.assertEqual([name for name in variables(stateful_set) if "CLUSTER" in name], [])
        self.assertNotIn("5701", json.dumps([item["spec"] for item in self.get("sts,service,networkpolicy")["items"]]))
        self.assertEqual(self.get("pdb,role")["items"], [])
        self.create(pod_of(stateful_set, 0))
        self.assertRaisesRegex(AssertionError, "needs a full stop", self.helm, "upgrade", replicas=3)
        self.kubectl("delete", "statefulset", "sortie")
        self.helm("upgrade", replicas=3)

    def test_an_upgrade_from_the_first_protocol_is_a_full_stop_that_leaves_no_volume_out(self):
        self.helm("install", replicas=4)
        self.claim(3)
        current = self.get("statefulset", "sortie")
        current["metadata"] = {key: current["metadata"][key] for key in ("name", "labels", "annotations")}
        old = copy.deepcopy(current)
        del old["spec"]["selector"]["matchLabels"]["sortie/cluster-protocol"]
        self.kubectl("delete", "statefulset", "sortie")
        self.create(old)

        self.assertRaisesRegex(AssertionError, "needs a full stop", self.helm, "upgrade", replicas=4)
        self.assertRaisesRegex(AssertionError, "is invalid", self.kubectl, "apply", "-f-", stdin=json.dumps(current))
        self.kubectl("delete", "statefulset", "sortie")
        self.assertRaisesRegex(AssertionError, "data-sortie-3 may still hold", self.helm, "upgrade", replicas=3)
        self.helm("upgrade", replicas=4)
        self.assertEqual(self.get("statefulset", "sortie")["spec"], current["spec"])

    def test_pods_are_admitted_and_only_replicas_reach_the_member_and_peer_ports(self):
        self.helm("install")
        pod = pod_of(self.get("statefulset", "sortie"), 0)
        self.create(pod)
        peers = {"podSelector": {"matchLabels": self.get("service", "sortie-peers")["spec"]["selector"]}}
        self.assertLessEqual(peers["podSelector"]["matchLabels"].items(), pod["metadata"]["labels"].items())
        rules = self.get("networkpolicy", "sortie")["spec"]["ingress"]
        sources = {port["port"]: rule.get("from") for rule in rules for port in rule["ports"]}
        self.assertEqual(sources, {5701: [peers], 5801: [peers], 8080: None, 8081: None})
        opened = {port["name"]: port["containerPort"] for port in pod["spec"]["containers"][0]["ports"]}
        published = self.get("service", "sortie-peers")["spec"]["ports"]
        self.assertEqual([opened[port["targetPort"]] for port in published], [5701, 5801, 8081])
        pod["metadata"]["name"] = "lax"
        del pod["spec"]["securityContext"]["seccompProfile"]
        self.assertRaisesRegex(AssertionError, "violates PodSecurity", self.create, pod)

    def test_bad_values_are_refused(self):
        for message, values in (
                ("replcas", {"replcas": 3}),
                ("/replicas", {"replicas": 2}),
                ("/persistence/size", {"persistence": {"size": "20G"}}),
                ("derives it", {"settings": {"shutdown-grace": "1h"}}),
                ("peer-port cannot be given", {"settings": {"cluster.peer-port": 6000}}),
                ("size cannot be given", {"settings": {"cluster.size": 5}}),
                ("stores.lake.url cannot be given", {"settings": {"stores.lake.url": "s3://bucket"}}),
                ("my-lake", {"stores": {"my-lake": {"url": "s3://bucket"}}}),
                ("secretKey", {"stores": {"lake": {"url": "s3://bucket", "secretKey": "in the open"}}}),
                ("/stores/lake/url", {"stores": {"lake": {"url": "file:/data"}}}),
                ("/stores/lake/endpoint", {"stores": {"lake": {"url": "s3://bucket", "endpoint": "https://a:b@s3.example"}}}),
                ("'url' not allowed", {"stores": {"lake": {"url": "s3://bucket", "existingClaim": "shared"}}}),
                ("writers names bob", {"stores": {"lake": {"url": "s3://bucket", "writers": ["bob"]}}}),
                ("needs serviceAccount.create", {"serviceAccount": {"create": False, "annotations": {"a": "b"}}}),
                ("ingress.hosts must name", {"ingress": {"enabled": True}}),
                ("autoscaling needs at least 3", {"replicas": 1, "autoscaling": {"enabled": True}}),
                ("maxReplicas must be at least", {"replicas": 7, "autoscaling": {"enabled": True}}),
                ("must be given together", {"oidc": {"issuer": "https://id.example"}}),
                ("needs oidc.issuer", {"callers": {"oidc:someone": {"diskQuota": "1GB"}}}),
                ("callers names bob", {"callers": {"bob": {"diskQuota": "1GB"}}}),
                ("/callers/default/diskQuota", {"callers": {"default": {"diskQuota": "1Gi"}}}),
                ("must name a Gateway", {"httpRoute": {"enabled": True}})):
            with self.subTest(message):
                self.assertRaisesRegex(AssertionError, message, self.helm, "template", **values)

    def test_s3_stores_take_their_keys_from_a_secret_or_a_service_account(self):
        role = {"eks.amazonaws.com/role-arn": "arn:aws:iam::111122223333:role/sortie"}
        self.helm("install", apiKeys=["default", "bob"], serviceAccount={"create": True, "annotations": role}, stores={
            "lake": {"url": "s3://lake/prefix", "readers": ["*"], "writers": ["default", "bob"]},
            "ceph": {"url": "s3://old", "endpoint": "https://s3.example", "region": "here", "pathStyle": False,
                     "existingSecret": "keys", "secretKeyEntry": "password", "readers": ["bob"]}})
        stateful_set = self.get("statefulset", "sortie")
        self.assertEqual(store_settings(stateful_set), {
            "LAKE_URL": "s3://lake/prefix", "LAKE_READERS": "*", "LAKE_WRITERS": "default,bob",
            "CEPH_URL": "s3://old", "CEPH_ENDPOINT": "https://s3.example", "CEPH_REGION": "here",
            "CEPH_PATH_STYLE": "false", "CEPH_READERS": "bob",
            "CEPH_ACCESS_KEY": {"secretKeyRef": {"name": "keys", "key": "access-key"}},
            "CEPH_SECRET_KEY": {"secretKeyRef": {"name": "keys", "key": "password"}}})
        self.assertLessEqual(role.items(), self.get("serviceaccount", "sortie")["metadata"]["annotations"].items())
        self.create(pod_of(stateful_set, 0))
        admitted = self.get("pod", "sortie-0")["spec"]
        self.assertEqual(admitted["serviceAccountName"], "sortie")
        self.assertEqual([volume["name"] for volume in admitted["volumes"]], ["tmp", "keys", "kubernetes", "data"])
        self.assertEqual(self.get("networkpolicy", "sortie")["spec"]["policyTypes"], ["Ingress"])

        self.helm("upgrade", serviceAccount={"create": False, "name": "mine"})
        self.assertEqual(self.get("statefulset", "sortie")["spec"]["template"]["spec"]["serviceAccountName"], "mine")
        self.assertEqual([account["metadata"]["name"] for account in self.get("serviceaccount")["items"]], ["default"])

    def test_volume_stores_share_a_claim_and_are_read_only_without_writers(self):
        self.helm("install", supplementalGroups=[2000000], stores={
            "done": {"existingClaim": "shared.files", "subPath": "out", "writers": ["default"]},
            "raw": {"existingClaim": "shared.files", "subPath": "in", "readers": ["default"]},
            "old": {"existingClaim": "archive", "readers": ["default"]}})
        stateful_set = self.get("statefulset", "sortie")
        self.create(pod_of(stateful_set, 0))
        spec = self.get("pod", "sortie-0")["spec"]
        claims = {volume["name"]: volume.get("persistentVolumeClaim") for volume in spec["volumes"]}
        self.assertEqual(len(claims), 6)
        mounts = {"file:" + mount["mountPath"]: (claims[mount["name"]], mount.get("subPath"), mount.get("readOnly", False))
                  for mount in spec["containers"][0]["volumeMounts"]}
        settings = store_settings(stateful_set)
        self.assertEqual(mounts[settings["DONE_URL"]], ({"claimName": "shared.files"}, "out", False))
        self.assertEqual(mounts[settings["RAW_URL"]], ({"claimName": "shared.files"}, "in", True))
        self.assertEqual(mounts[settings["OLD_URL"]], ({"claimName": "archive", "readOnly": True}, None, True))
        self.assertEqual(spec["securityContext"]["supplementalGroups"], [2000000])

    def test_every_option(self):
        self.define("gateway.networking.k8s.io", "HTTPRoute")
        self.define("monitoring.coreos.com", "ServiceMonitor", "PrometheusRule")
        on, peers = {"enabled": True}, [{"podSelector": {"matchLabels": {"role": "caller"}}}]
        self.helm(
            "install", "big", existingSecret="mine", antiAffinity="required", priorityClassName="high",
            image={"pullSecrets": [{"name": "pull"}]}, persistence={"size": "1Ti", "storageClass": "fast"},
            shutdown={"grace": 600},
            settings={"min-rate": 2000000, "cluster.repair-delay": "5m", "max-running-jobs": 4, "max-job-ttl": "7d"},
            extraEnv=[{"name": "TZ", "value": "UTC"}], service={"port": 80, "annotations": {"a": "b"}},
            nodeSelector={"disk": "ssd"}, tolerations=[{"operator": "Exists"}], podAnnotations={"a": "b"},
            networkPolicy={"clients": peers, "monitors": peers}, serviceMonitor=on, prometheusRule=on, dashboard=on,
            commonLabels={"team": "data"}, commonAnnotations={"owner": "data"}, podLabels={"app.kubernetes.io/name": "x"},
            extraVolumes=[{"name": "trust", "configMap": {"name": "trust"}}],
            extraVolumeMounts=[{"name": "trust", "mountPath": "/trust"}], tls={"existingSecret": "inner"}, autoscaling=on,
            ingress={**on, "className": "nginx", "hosts": ["sortie.example"], "tlsSecret": "outer",
                     "annotations": {"nginx.ingress.kubernetes.io/proxy-read-timeout": "60"}},
            oidc={"issuer": "https://id.example", "audience": "sortie", "callerClaim": "email"},
            callers={"oidc:a.b@example.com": {"diskQuota": "5GB"}}, tracing={"endpoint": "http://collector:4318/v1/traces"},
            httpRoute={**on, "parentRefs": [{"name": "gateway"}], "hostnames": ["sortie.example"]})
        objects = json.loads(self.kubectl(
            "get", "-ojson", "-f-", stdin=run("helm", "-n", self.namespace, "get", "manifest", "big")))["items"]
        made = {item["kind"]: item for item in objects}
        pod = pod_of(made["StatefulSet"], 0)
        self.create({"apiVersion": "scheduling.k8s.io/v1", "kind": "PriorityClass", "metadata": {"name": "high"}}, pod)
        for metadata in (item["metadata"] for item in [*objects, pod]):
            self.assertEqual((metadata["labels"]["team"], metadata["annotations"]["owner"]), ("data", "data"), metadata)
        [container] = pod["spec"]["containers"]
        self.assertIn({"name": "trust", "mountPath": "/trust"}, container["volumeMounts"])
        self.assertEqual(container["args"], ["--sortie.callers[oidc:a.b@example.com].disk-quota=5GB"])
        self.check_ingress(made["Ingress"])
        self.assertNotIn("Secret", made)
        settings = variables(made["StatefulSet"])
        self.assertEqual(settings["SORTIE_CLUSTER_SECRET"]["secretKeyRef"]["name"], "mine")
        self.assertEqual(settings["SORTIE_DISK_QUOTA"], "838860MB")
        self.assertEqual([settings["SORTIE_OIDC_" + name] for name in ("ISSUER", "AUDIENCE", "CALLER_CLAIM")],
                         ["https://id.example", "sortie", "email"])
        self.assertEqual(settings["MANAGEMENT_OPENTELEMETRY_TRACING_EXPORT_OTLP_ENDPOINT"], "http://collector:4318/v1/traces")
        self.assertEqual(settings["SORTIE_MIN_RATE"], "2000000")
        self.assertEqual(settings["SORTIE_CLUSTER_REPAIR_DELAY"], "5m")
        self.assertEqual((settings["SORTIE_MAX_RUNNING_JOBS"], settings["SORTIE_MAX_JOB_TTL"]), ("4", "7d"))
        self.assertEqual(made["StatefulSet"]["spec"]["template"]["spec"]["terminationGracePeriodSeconds"], 1295)
        self.assertEqual(made["HTTPRoute"]["spec"]["rules"][0]["backendRefs"], [{"name": "big-sortie", "port": 80}])
        self.assertEqual(self.data("configmap", "big-sortie-dashboard")["sortie.json"],
                         (CHART / "files/dashboard.json").read_text())
        alerts = [rule for group in made["PrometheusRule"]["spec"]["groups"] for rule in group["rules"] if "alert" in rule]
        self.assertEqual(len(alerts), (CHART / "files/alerts.yaml").read_text().count("- alert:"))
        monitor = made["ServiceMonitor"]["spec"]
        selector = ",".join(map("=".join, monitor["selector"]["matchLabels"].items()))
        [scraped] = self.get("service", "-l", selector)["items"]
        self.assertIn(monitor["endpoints"][0]["port"], [port["name"] for port in scraped["spec"]["ports"]])

    def check_ingress(self, ingress):
        proxy = {name.removeprefix("nginx.ingress.kubernetes.io/"): value
                 for name, value in ingress["metadata"]["annotations"].items()}
        self.assertLessEqual({"backend-protocol": "HTTPS", "proxy-body-size": "0", "proxy-request-buffering": "off",
                              "proxy-read-timeout": "60"}.items(), proxy.items())
        self.assertEqual(ingress["spec"]["tls"], [{"hosts": ["sortie.example"], "secretName": "outer"}])
        backend = ingress["spec"]["rules"][0]["http"]["paths"][0]["backend"]["service"]
        [port] = self.get("service", backend["name"])["spec"]["ports"]
        self.assertEqual((port["name"], port["appProtocol"]), (backend["port"]["name"], "https"))

    def define(self, group, *kinds):
        """Stands in for the definitions of other projects, with ones that accept any fields."""
        schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
        self.create(*({
            "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
            "metadata": {
                "name": f"{kind.lower()}s.{group}", "annotations": {"api-approved.kubernetes.io": "unapproved, a test"}},
            "spec": {
                "group": group, "scope": "Namespaced", "names": {"kind": kind, "plural": f"{kind.lower()}s"},
                "versions": [{"name": "v1", "served": True, "storage": True, "schema": schema}]}} for kind in kinds))
        self.kubectl("wait", "--for=condition=Established", "crd", "--all")


class AsContainers(ChartCase):
    def setUp(self):
        if os.geteuid() or subprocess.run(f"docker image inspect {IMAGE}", shell=True, capture_output=True).returncode:
            print(f"\n*** SKIPPED: the chart's pods as containers. They need root, and an engine with {IMAGE}. ***",
                  file=sys.stderr)
            self.skipTest("no engine")
        super().setUp()
        self.create({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "lake"},
                     "stringData": {"access-key": "test", "secret-key": "test"}})
        # The S3 store is never called. It shows that the service accepts the chart's names for its settings.
        stores = {
            "files": {"existingClaim": "shared", "readers": ["*"], "writers": ["default"]},
            "lake": {"url": "s3://lake/prefix", "endpoint": "http://127.0.0.1:9000", "region": "us-east-1",
                     "pathStyle": True, "existingSecret": "lake", "readers": ["default"]}}
        self.notes = self.helm("install", image=dict(zip(("repository", "tag"), IMAGE.split(":"))), stores=stores,
                               extraEnv=[{"name": "AWS_EC2_METADATA_DISABLED", "value": "true"}])
        self.stateful_set = self.get("statefulset", "sortie")
        self.key = base64.b64decode(self.secret()["api-key-default"]).decode()
        self.node = Node(self)
        self.addCleanup(self.node.close)

    def test_replicas_find_each_other_and_sort(self):
        replicas = [self.start(ordinal) for ordinal in range(3)]
        self.await_cluster(replicas)
        for status in json.loads(self.call(replicas[0], "/v1/cluster"))["replicas"]:
            self.assertAlmostEqual(status["memoryLimit"], 1 << 30, delta=64 << 20)
            self.assertEqual(status["diskQuota"], 16 << 30)

        seeded = random.Random(1)
        records = [json.dumps({"n": seeded.randrange(10000), "at": at}) + "\n" for at in range(400000)]
        expected = "".join(sorted(records, key=lambda record: json.loads(record)["n"]))
        job = json.loads(self.call(replicas[0], "/v1/jobs/dealt?by=n", "-T-", stdin="".join(records)))
        self.assertEqual(len(job["replicas"]), 3)
        self.assertTrue(self.call(replicas[1], "/v1/jobs/dealt/result") == expected)

        self.sort_between_stores(replicas, expected)
        self.run_the_notes(replicas[0])
        self.run_the_test_hook()

        # As in an upgrade: the pod stops within its grace period, and comes back to its volume with another address.
        run("docker", "stop", replicas[2])
        self.assertEqual(run("docker", "wait", replicas[2]).strip(), "143")
        replicas[2] = self.start(2)
        self.await_cluster(replicas)
        cluster = json.loads(self.call(replicas[2], "/v1/cluster"))
        self.assertEqual((cluster["missing"], cluster["majority"], cluster["runsShortOfCopies"]), ([], True, 0))
        self.assertTrue(self.call(replicas[2], "/v1/jobs/dealt/result") == expected)

    def sort_between_stores(self, replicas, expected):
        stores = json.loads(self.call(replicas[0], "/v1/stores"))["stores"]
        self.assertEqual([(store["name"], store["kind"], store["read"], store["write"]) for store in stores],
                         [("files", "volume", True, True), ("lake", "s3", True, False)])
        for job, query in (("out", "by=at&input=job:dealt&output=files/raw/&split-records=150000"),
                           ("across", "by=n&input=files/raw/&output=files/sorted.ndjson")):
            self.call(replicas[0], f"/v1/jobs/{job}?{query}", "-XPUT")
            ended = json.loads(self.call(replicas[1], f"/v1/jobs/{job}?wait=120s"))
            self.assertEqual(ended["state"], "succeeded", ended)
        self.assertTrue(run("docker", "exec", replicas[2], "cat", "/stores/files/sorted.ndjson") == expected)

    def start(self, ordinal):
        """Gives the pod the names of the Services that select it; in full only if they publish it while unready."""
        pod, names = pod_of(self.stateful_set, ordinal), []
        for service in self.get("service")["items"]:
            name, spec = service["metadata"]["name"], service["spec"]
            if spec["selector"].items() <= pod["metadata"]["labels"].items():
                headless = spec["clusterIP"] == "None" and spec.get("publishNotReadyAddresses")
                names.append(f"{name}.{self.namespace}.svc.cluster.local" if headless else name)
        return self.node.start(pod, names)

    def await_cluster(self, replicas):
        [container] = self.stateful_set["spec"]["template"]["spec"]["containers"]
        ports = {port["name"]: port["containerPort"] for port in container["ports"]}
        probes = [container[kind + "Probe"]["httpGet"] for kind in ("startup", "liveness", "readiness")]
        deadline = time.monotonic() + 180
        for replica in replicas:
            while True:
                try:
                    for probe in probes:
                        run_beside(replica, "curl", "-fsS", f"localhost:{ports[probe['port']]}{probe['path']}")
                    self.assertEqual(len(json.loads(self.call(replica, "/v1/cluster"))["replicas"]), len(replicas))
                    break
                except AssertionError as failure:
                    if time.monotonic() > deadline:
                        self.fail(f"{failure}\n{run('docker', 'logs', '--tail=20', replica)}")
                    time.sleep(1)

    def call(self, replica, path, *options, stdin=None):
        return run_beside(replica, "curl", "-sS", "--fail-with-body", "-H", f"Authorization: Bearer {self.key}",
                          *options, "localhost:8080" + path, stdin=stdin)

    def run_the_notes(self, replica):
        lines = [line.strip() for line in self.notes.splitlines()]
        [read_key], [curl] = ([line for line in lines if line.startswith(start)] for start in ("KEY=", "curl "))
        key = run("bash", "-c", read_key + '; printf %s "$KEY"')
        self.assertEqual(run_beside(replica, "env", f"KEY={key}", "bash", "-c", curl), '{"n":1}\n{"n":2}\n')

    def run_the_test_hook(self):
        self.kubectl("create", "-f-", stdin=run("helm", "-n", self.namespace, "get", "hooks", "sortie"))
        hook = self.node.start(self.get("pod", "sortie-test"))
        status = run("docker", "wait", hook).strip()
        self.assertEqual((status, run("docker", "logs", hook)), ("0", "Sortie sorted a job.\n"))


if __name__ == "__main__":
    unittest.main()
