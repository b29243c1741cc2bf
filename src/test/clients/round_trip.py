"""Sorts through the generated Python client. GeneratedClientsIT makes the inputs and checks the results."""

import sys
from pathlib import Path

from openapi_client import ApiClient, ApiException, Configuration, DefaultApi

url, inputs, results = sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])
api = DefaultApi(ApiClient(Configuration(host=url)))
table = (inputs / "table").read_bytes()
by = ["net price:number"]


def download(job_id):
    assert api.get_job(job_id, wait="60s").state == "succeeded"
    return api.get_result(job_id)


(results / "call").write_bytes(api.sort(body=table, by=by))
(results / "call.gz").write_bytes(api.sort(body=table, by=by, compress="gzip"))
(results / "events").write_bytes(api.sort(body=(inputs / "events.gz").read_bytes(), by=["n"]))

job = api.submit_job(body=table, by=by, filename="Umsätze März.csv")
(results / "job").write_bytes(download(job.id))
(results / "range").write_bytes(api.get_result(job.id, range="bytes=5-"))

api.submit_named_job("parts", by=by, parts=2, body=b"")
for part in (1, 2):
    api.add_part("parts", part, (inputs / f"part{part}").read_bytes())
(results / "parts").write_bytes(download("parts"))

api.submit_named_job("chained", by=by, input=["job:parts"], body=b"")
(results / "chained").write_bytes(download("chained"))
api.delete_job("chained")

report = [str(len(api.list_jobs().jobs)), api.preview(body=table, by=by, whole=True).format.value]
report.append(api.list_stores().stores[0].name)
api.delete_job("parts")
try:
    api.get_job("parts")
except ApiException as refusal:
    report.append(str(refusal.status))
(results / "report").write_text(" ".join(report))
