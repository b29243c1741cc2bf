"""Usage: python3 sort.py URL INPUT OUTPUT"""

import http.client
import os
import shutil
import sys
from urllib.parse import urlsplit

if len(sys.argv) != 4:
    sys.exit(__doc__)
url, source, target = urlsplit(sys.argv[1]), sys.argv[2], sys.argv[3]
key = os.environ.get("SORTIE_API_KEY")
headers = {"Authorization": f"Bearer {key}"} if key else {}

connect = http.client.HTTPSConnection if url.scheme == "https" else http.client.HTTPConnection
connection = connect(url.netloc, blocksize=1 << 16)
with open(source, "rb") as body:
    try:
        connection.request("POST", f"{url.path}?{url.query}", body, headers)
    except (BrokenPipeError, ConnectionResetError):
        pass  # The service may have refused early, and its answer says why.
response = connection.getresponse()
if response.status != 200:
    sys.exit(f"HTTP {response.status}: {response.read().decode(errors='replace')}")

# The result gets its name only once it is whole.
draft = f"{target}.part"
try:
    with open(draft, "wb") as out:
        shutil.copyfileobj(response, out)
    # http.client raises for a chunked body that is cut off, but not for one with a Content-Length.
    if response.length:
        sys.exit(f"The download broke off {response.length} bytes short.")
    os.replace(draft, target)
finally:
    if os.path.exists(draft):
        os.remove(draft)
