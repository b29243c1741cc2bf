// Makes a job of a draft, with a progress bar while a file is sent.

import {call, jobPath, target, upload} from './api.js';
import {el, fill, gauge} from './dom.js';
import {size} from './units.js';

function newId(stem) {
  const words = stem.normalize('NFD').replace(/\p{Mark}/gu, '').match(/[a-z0-9]+/gi);
  const suffix = crypto.getRandomValues(new Uint32Array(1))[0].toString(36);
  return `${words?.join('-').slice(0, 40) ?? 'job'}-${suffix}`;
}

/** Resolves to the job once the service has it. An upload draws into `place`, and its Cancel rejects with an AbortError. */
export async function runJob(draft, place) {
  const id = newId(draft.stem);
  const parameters = draft.jobParameters();
  return draft.file ? sendFile(id, draft.file, parameters, place) : (await call('PUT', target(jobPath(id), parameters))).json();
}

async function sendFile(id, file, parameters, place) {
  const running = new AbortController();
  const bar = el('div.grow');
  const draw = (sent) =>
    fill(bar, gauge(sent < file.size ? 'Sending and sorting' : 'Finishing', sent, file.size, `${size(sent)} of ${size(file.size)}`));
  draw(0);
  fill(place, el('div.card.spread', {}, bar, el('button', {onclick: () => running.abort()}, 'Cancel')));
  addEventListener('beforeunload', (event) => event.preventDefault(), {signal: running.signal});
  try {
    return await upload(target(jobPath(id), {...parameters, filename: file.name}), file, draw, running.signal);
  } catch (error) {
    // If this deletion fails, the job stays in the list until it expires.
    if (running.signal.aborted) call('DELETE', jobPath(id)).catch(() => {});
    throw error;
  } finally {
    running.abort();
    fill(place);
  }
}
