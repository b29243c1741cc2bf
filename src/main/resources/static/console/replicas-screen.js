// The replicas: their memory and disk, what is wrong with them, and how the latest jobs were shared among them.

import {get, poll} from './api.js';
import {el, gauge, message, problemBox, redraw} from './dom.js';
import {jobLink, shares} from './job-screen.js';
import {count, size} from './units.js';

/** The threshold of the alert SortieClockSkew. */
const TOLERATED_SKEW_SECONDS = 30;

/** The service waits a second for the other replicas. One that takes much longer has hung. */
const TIMEOUT_MILLISECONDS = 5000;

const warning = (text) => message('problem', text);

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

function absentCard(name, state, text) {
  return el('div.card', {}, el('h2.spread', {}, name, el('span.state.failed', {}, state)), el('p.muted.gauge', {}, text));
}

function clusterState({replicas, unresponsive, missing, majority, runsShortOfCopies}) {
  const absent = unresponsive.length + missing.length;
  return [
    !majority && warning('No majority: calls on jobs fail until more replicas are back.'),
    absent > 0 && warning(`Not answering: ${absent} of ${count(absent + replicas.length, 'replica')}.`),
    runsShortOfCopies > 0 && warning(`Short of copies: ${count(runsShortOfCopies, 'run')}.`),
    el('div.cards', {id: 'replicas'},
      missing.map((name) => absentCard(name, 'missing', 'The cluster has lost it.')),
      unresponsive.map((name) => absentCard(name, 'not answering', 'It counts as missing if it stays silent.')),
      replicas.map(replicaCard)),
  ];
}

function latestShares(jobs) {
  const cards = jobs.filter((job) => job.replicas.length)
    .map((job) => el('div.card', {id: `job-${job.id}`}, el('h2', {}, jobLink(job)), shares(job)));
  return cards.length > 0 && [el('h2.title', {}, 'Shares of the latest jobs'), el('div.cards', {}, cards)];
}

/** Polls a path into an element. While the call fails the element is empty, so that old figures never pass for live ones. */
function live(path, draw, problem, signal) {
  const element = el('div');
  poll(async () => {
    try {
      redraw(element, draw(await get(path, signal, TIMEOUT_MILLISECONDS)));
    } catch (error) {
      redraw(element);
      throw error;
    }
  }, problem, signal);
  return element;
}

export function replicasScreen(signal) {
  const problem = problemBox();
  // The list of jobs fails when the cluster is down or has no majority, and the screen already shows both.
  const unshown = problemBox();
  return el('section', {},
    el('h1.title', {}, 'Replicas'),
    problem.element,
    live('/v1/cluster', clusterState, problem, signal),
    live('/v1/jobs?limit=6', (page) => latestShares(page.jobs), unshown, signal));
}
