// The replicas: their memory and disk, and how the latest jobs were shared among them.

import {get, poll} from './api.js';
import {el, fill, gauge, keepingFocus, problemBox} from './dom.js';
import {shares} from './job-screen.js';
import {count, size} from './units.js';

function replicaCard(replica) {
  const use = (label, used, most) => gauge(label, used, most, `${size(used)} of ${size(most)}`);
  return el('div.card', {},
    el('h2', {}, replica.name),
    use('Memory', replica.memoryUsed, replica.memoryLimit),
    use('Disk', replica.diskUsed, replica.diskQuota));
}

function jobCard(job) {
  return el('div.card', {}, el('h2', {}, el('a', {id: `job-${job.id}`, href: `#/jobs/${job.id}`}, job.id)), shares(job));
}

export function replicasScreen(signal) {
  const problem = problemBox();
  const content = el('div');
  poll(async () => {
    const [cluster, {jobs}] = await Promise.all([get('/v1/cluster', signal), get('/v1/jobs?limit=6', signal)]);
    const shared = jobs.filter((job) => job.replicas.length);
    keepingFocus(() => fill(content,
      cluster.runsShortOfCopies > 0 && el('p.problem', {}, `Short of copies: ${count(cluster.runsShortOfCopies, 'run')}.`),
      el('div.cards', {}, cluster.replicas.map(replicaCard)),
      shared.length > 0 && [el('h2.title', {}, 'Shares of the latest jobs'), el('div.cards', {}, shared.map(jobCard))]));
  }, problem, signal);
  return el('section', {}, el('h1.title', {}, 'Replicas'), problem.element, content);
}
