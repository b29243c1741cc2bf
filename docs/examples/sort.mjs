// Usage: node sort.mjs URL INPUT OUTPUT
import { once } from "node:events";
import { createReadStream, createWriteStream } from "node:fs";
import { rename, rm } from "node:fs/promises";
import http from "node:http";
import https from "node:https";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";

const [url, source, target] = process.argv.slice(2);
if (!target) {
  console.error("Usage: node sort.mjs URL INPUT OUTPUT");
  process.exit(1);
}
const key = process.env.SORTIE_API_KEY;
const headers = key ? { Authorization: `Bearer ${key}` } : {};

// Not fetch, which gives up on an answer that takes five minutes to begin.
const request = (url.startsWith("https:") ? https : http).request(url, { method: "POST", headers });
pipeline(createReadStream(source), request).catch((error) => console.error(`Upload: ${error.message}`));
const [response] = await once(request, "response");
if (response.statusCode !== 200) {
  console.error(`HTTP ${response.statusCode}: ${await text(response)}`);
  process.exit(1);
}

// The result gets its name only once it is whole: pipeline throws if the download breaks off.
const draft = `${target}.part`;
try {
  await pipeline(response, createWriteStream(draft));
  await rename(draft, target);
} finally {
  await rm(draft, { force: true });
}
