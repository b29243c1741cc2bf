// Makes a job of a file, with a progress bar.

import {call, jobPath, target, upload} from './api.js';
import {el, fill, gauge} from './dom.js';
import {size, stem} from './units.js';

function newId(file) {
  const words = stem(file.name).normalize('NFD').replace(/\p{Mark}/gu, '').match(/[a-z0-9]+/gi);
  const suffix = crypto.getRandomValues(new Uint32Array(1))[0].toString(36);
  return `${words?.join('-').slice(0, 40) ?? 'job'}-${suffix}`;
}

/** Resolves to the job once its input is stored. Until then it draws into `place`. Cancel rejects with an AbortError. */
export async function runJob(file, parameters, place) {
  const id = newId(file);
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
