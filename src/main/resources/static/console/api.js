// Calls to the service. A failure is an Error whose message can be shown as it is.

import {apiKey, askForKey} from './key.js';

/** The most that /v1/preview takes. */
export const OPENING = 1 << 20;

const UNREACHABLE = 'The service cannot be reached, or the connection broke.';
const POLL_MILLISECONDS = 1500;

/** A path with the parameters that have a value. */
export function target(path, parameters = {}) {
  const query = Object.entries(parameters)
    .filter(([, value]) => value !== '' && value != null)
    .map(([name, value]) => `${name}=${encodeURIComponent(value).replaceAll('%3A', ':').replaceAll('%2C', ',')}`);
  return query.length ? `${path}?${query.join('&')}` : path;
}

export function jobPath(id) {
  return `/v1/jobs/${encodeURIComponent(id)}`;
}

/** The type keeps the browser's own guess at a file's format out of the sort. */
function headers() {
  return {'Content-Type': 'application/octet-stream', ...(apiKey() && {Authorization: `Bearer ${apiKey()}`})};
}

function failure(status, problem) {
  return Object.assign(new Error(problem?.detail ?? `The service answered with status ${status}.`), {status});
}

export async function call(method, path, {body, signal} = {}) {
  const key = apiKey();
  const response = await fetch(path, {method, body, signal, headers: headers(), cache: 'no-store'}).catch((error) => {
    throw error.name === 'AbortError' ? error : new Error(UNREACHABLE);
  });
  if (response.status === 401 && (key !== apiKey() || await askForKey())) return call(method, path, {body, signal});
  if (!response.ok) throw failure(response.status, await response.json().catch(() => null));
  return response;
}

export async function get(path, signal) {
  return (await call('GET', path, {signal})).json();
}

/** A dry run on the opening of a file or blob. */
export async function preview(file, parameters, signal) {
  const path = target('/v1/preview', {...parameters, whole: file.size <= OPENING});
  return (await call('POST', path, {body: file.slice(0, OPENING), signal})).json();
}

/** Streams a file from disk into a job. Only XMLHttpRequest tells how much has been sent. */
export function upload(path, file, onProgress, signal) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open('PUT', path);
    request.responseType = 'json';
    Object.entries(headers()).forEach(([name, value]) => request.setRequestHeader(name, value));
    request.upload.onprogress = (event) => onProgress(event.loaded);
    request.onload = () =>
      request.status === 201 ? resolve(request.response) : reject(failure(request.status, request.response));
    request.onerror = () => reject(new Error(UNREACHABLE));
    request.onabort = () => reject(signal.reason);
    signal.onabort = () => request.abort();
    request.send(file);
  });
}

/** Repeats a step until it returns true, what it asks for is gone, or the signal fires. Its failures go to a problem box. */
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
