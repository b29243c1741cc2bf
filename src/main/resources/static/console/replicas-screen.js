// The replicas: their memory and disk, what is wrong with them, and how the latest jobs were shared among them.

import {get, poll} from './api.js';
import {el, fill, gauge, keepingFocus, problemBox} from './dom.js';
import {shares} from './job-screen.js';
import {count, size} from './units.js';

/** The bound of the alert SortieClockSkew. */
const TOLERATED_SKEW_SECONDS = 30;

const warning = (text) => el('p.problem', {}, text);

function replicaCard(replica) {
  const use = (label, used, most) => gauge(label, used, most, `${size(used)} of ${size(most)}`);
  const role = replica.leader ? 'leader' : replica.voter ? 'voter' : 'non-voter';
  const skew = Math.abs(replica.clockSkewSeconds);
  return el('div.card', {},
    el('h2.spread', {}, replica.name, el('span.muted', {}, role)),
    replica.full && warning('Full: it takes no new data.'),
    skew > TOLERATED_SKEW_SECONDS
      && warning(`Its clock is ${count(skew, 'second')} ${replica.clockSkewSeconds > 0 ? 'ahead' : 'behind'}.`),
    use('Memory', replica.memoryUsed, replica.memoryLimit),
    use('Disk', replica.diskUsed, replica.diskQuota));
}

function clusterState(cluster) {
  return [
    !cluster.majority && warning('No majority: calls on jobs fail until more replicas are back.'),
    cluster.missing.length > 0 && warning(`Missing: ${cluster.missing.join(', ')}.`),
    cluster.runsShortOfCopies > 0 && warning(`Short of copies: ${count(cluster.runsShortOfCopies, 'run')}.`),
    el('div.cards', {}, cluster.replicas.map(replicaCard)),
  ];
}

function jobCard(job) {
  return el('div.card', {}, el('h2', {}, el('a', {id: `job-${job.id}`, href: `#/jobs/${job.id}`}, job.id)), shares(job));
}

export function replicasScreen(signal) {
  const problem = problemBox();
  const state = el('div');
  const latest = el('div');
  poll(async () => {
    const cluster = await get('/v1/cluster', signal);
    fill(state, clusterState(cluster));
    // The list of jobs needs a majority.
    const jobs = cluster.majority ? (await get('/v1/jobs?limit=6', signal)).jobs : [];
    const shared = jobs.filter((job) => job.replicas.length);
    keepingFocus(() => fill(latest,
      shared.length > 0 && [el('h2.title', {}, 'Shares of the latest jobs'), el('div.cards', {}, shared.map(jobCard))]));
  }, problem, signal);
  return el('section', {}, el('h1.title', {}, 'Replicas'), problem.element, state, latest);
}
