// One job: its progress, each replica's share of it, and its result.

import {call, get, jobPath, poll} from './api.js';
import {el, fill, gauge, message, problemBox} from './dom.js';
import {resultPages} from './result.js';
import {count, moment, size} from './units.js';
import {invalidWarning} from './warnings.js';

export function jobLink(job) {
  return el('a', {href: `#/jobs/${job.id}`, title: job.id}, job.filename ?? job.id);
}

/** A job's state, with a bar while it runs. The size of an upload is not known, so only parts give the bar a length. */
export function jobState(job) {
  const parts = job.state === 'receiving' && job.parts && {max: job.parts.expected, value: job.parts.accepted.length};
  return [
    el(`span.state.${job.state}`, {}, job.state, parts && ` ${parts.value}/${parts.max}`),
    job.invalidRecords > 0 && el('span.state.invalid', {}, `${count(job.invalidRecords)} invalid`),
    !isOver(job) && el('progress', {ariaLabel: 'Progress', ...parts}),
  ];
}

/** How many of a job's records each replica sorted. */
export function shares(job) {
  const total = job.replicas.reduce((sum, share) => sum + share.records, 0);
  return job.replicas.map(({name, records}) =>
    gauge(name, records, total, `${count(records, 'record')} · ${Math.round(100 * records / (total || 1))}%`));
}

function isOver(job) {
  return job.state === 'succeeded' || job.state === 'failed';
}

function facts(job) {
  const all = [
    ['State', jobState(job)],
    ['Order', el('code', {}, job.order ?? '')],
    ['Input', `${count(job.inputRecords, 'record')} · ${size(job.inputBytes)}`],
    ['Kept until', moment(job.expiresAt)],
  ];
  return el('dl.facts', {}, all.map(([name, value]) => el('div', {}, el('dt', {}, name), el('dd', {}, value))));
}

/** The browser follows a plain link and streams it to disk. A link cannot carry the key, so a pass is fetched first. */
function downloadLink(job, problem) {
  const link = {href: `${jobPath(job.id)}/result`, download: ''};
  const onclick = (event) => {
    event.preventDefault();
    call('POST', `${jobPath(job.id)}/pass`).then(() => el('a', link).click(), problem.show);
  };
  return el('a.button.primary', {...link, onclick}, 'Download');
}

export function jobScreen(signal, id) {
  const problem = problemBox();
  const title = el('h1', {}, id);
  const summary = el('div.card');
  const outcome = el('div');
  const remove = () => confirm(`Delete ${id} and its result?`)
    && call('DELETE', jobPath(id)).then(() => location.assign('#/jobs'), problem.show);
  const actions = el('div.actions', {}, el('button', {onclick: remove}, 'Delete'));

  poll(async () => {
    const job = await get(jobPath(id), signal);
    if (job.filename) fill(title, job.filename, el('small', {}, id));
    fill(summary, facts(job), job.replicas.length > 0 && el('div.shares', {}, el('h2', {}, 'Sorted by'), shares(job)));
    fill(outcome, job.problem && message('problem', job.problem.detail), invalidWarning(job));
    if (job.state === 'succeeded') {
      actions.append(downloadLink(job, problem));
      outcome.append(resultPages(job, signal));
    }
    return isOver(job);
  }, problem, signal);

  return el('section', {}, el('div.spread.title', {}, title, actions), problem.element, summary, outcome);
}
