// Calls to the service. A failure is an Error whose message can be shown as it is, with its problem's `key` and `fixes`.

import {apiKey, askForKey} from './key.js';

/** The maximum size of a body for /v1/preview. */
export const SAMPLE_BYTES = 1 << 20;

/** A `by` for a preview that is only to show records. No record fails it, and no type is inferred. */
export const ANY_ORDER = ':text';

const UNREACHABLE = 'The service cannot be reached, or the connection broke.';
const POLL_MILLISECONDS = 1500;

/** Percent-encodes text, except for the characters in `kept`. */
function encoded(text, kept) {
  return [...String(text)].map((character) => kept.includes(character) ? character : encodeURIComponent(character)).join('');
}

/** A path with the parameters that are not null. An empty one counts, as in `comment=`, and a list repeats its name. */
export function target(path, parameters = {}) {
  const query = Object.entries(parameters)
    .filter(([, value]) => value != null)
    .flatMap(([name, values]) => [values].flat().map((value) => `${name}=${encoded(value, ':,/')}`));
  return query.length ? `${path}?${query.join('&')}` : path;
}

/** A download pass holds for the path as the service writes it, in which `:` and `+` are not encoded. */
export function jobPath(id) {
  return `/v1/jobs/${encoded(id, ':+')}`;
}

export function storePath(path) {
  return `/v1/stores/${encoded(path, '/')}`;
}

/** A neutral Content-Type, so that the browser's guess at the file's format does not affect the sort. */
function headers() {
  return {'Content-Type': 'application/octet-stream', ...(apiKey() && {Authorization: `Bearer ${apiKey()}`})};
}

function failure(status, problem) {
  const message = problem?.detail ?? `The service answered with status ${status}.`;
  return Object.assign(new Error(message), {status, key: problem?.key, fixes: problem?.fixes});
}

/** A browser refuses to send a file that changed after it was chosen, and reports that as a network error. */
async function networkFailure(body) {
  try {
    await body?.slice(0, 1).arrayBuffer();
    return new Error(UNREACHABLE);
  } catch {
    return Object.assign(new Error('The file was changed, moved or deleted after you chose it.'), {name: 'NotReadableError'});
  }
}

/** Sends a request, and after a 401 sends it again with another key. */
async function authorized(send) {
  const key = apiKey();
  try {
    return await send();
  } catch (error) {
    if (error.status === 401 && (key !== apiKey() || await askForKey(error.message))) return authorized(send);
    throw error;
  }
}

/** `timeout` is in milliseconds, and does not count the wait for a key. */
export function call(method, path, {body, signal, timeout} = {}) {
  return authorized(async () => {
    const either = timeout ? AbortSignal.any([signal, AbortSignal.timeout(timeout)]) : signal;
    const response = await fetch(path, {method, body, signal: either, headers: headers(), cache: 'no-store'}).catch(async (error) => {
      throw signal?.aborted ? error : await networkFailure(body);
    });
    if (!response.ok) throw failure(response.status, await response.json().catch(() => null));
    return response;
  });
}

export async function get(path, signal, timeout) {
  return (await call('GET', path, {signal, timeout})).json();
}

/** The caller's stores, as {name, read, write}. */
export async function getStores(signal) {
  return (await get('/v1/stores', signal)).stores;
}

/** A dry run on the start of a file or blob. */
export async function preview(file, parameters, signal) {
  const path = target('/v1/preview', {...parameters, whole: file.size <= SAMPLE_BYTES});
  return (await call('POST', path, {body: file.slice(0, SAMPLE_BYTES), signal})).json();
}

/** Streams a file from disk into a job. Only XMLHttpRequest tells how much has been sent. */
export function upload(path, file, onProgress, signal) {
  return authorized(() => new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open('PUT', path);
    request.responseType = 'json';
    for (const [name, value] of Object.entries(headers())) request.setRequestHeader(name, value);
    request.upload.onprogress = (event) => onProgress(event.loaded);
    request.onload = () =>
      request.status === 201 ? resolve(request.response) : reject(failure(request.status, request.response));
    request.onerror = () => networkFailure(file).then(reject);
    request.onabort = () => reject(signal.reason);
    signal.onabort = () => request.abort();
    request.send(file);
  }));
}

/** Repeats a step until it returns true, its resource is gone, or the signal fires. Errors go to a problem box. */
export async function poll(step, problem, signal) {
  while (!signal.aborted) {
    try {
      const done = await step();
      problem.clear();
      if (done) return;
    } catch (error) {
      problem.show(error);
      if (error.status === 404) return;
    }
    do {
      await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
    } while (document.hidden);
  }
}
