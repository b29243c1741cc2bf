// One job: its progress, each replica's share of it, and its result or output.

import {call, get, getStores, jobPath, poll} from './api.js';
import {el, fill, gauge, message, problemBox, redraw} from './dom.js';
import {downloadLink} from './download.js';
import {listing} from './listing.js';
import {progressCard} from './progress.js';
import {resultPages} from './result.js';
import {count, moment, size} from './units.js';
import {invalidWarning} from './warnings.js';

export function jobLink(job) {
  return el('a', {href: `#/jobs/${job.id}`, title: job.id}, job.filename ?? job.id);
}

/** A job's state, with a bar while it runs. The size of an upload is not known, so only parts and tasks give the bar a length. */
export function jobState(job) {
  const parts = job.state === 'receiving' && job.parts && {max: job.parts.expected, value: job.parts.accepted.length};
  const tasks = job.state !== 'receiving' && job.progress && {max: job.progress.tasksTotal, value: job.progress.tasksDone};
  return [
    el(`span.state.${job.state}`, {}, job.state, parts && ` ${parts.value}/${parts.max}`),
    job.invalidRecords > 0 && el('span.state.invalid', {}, `${count(job.invalidRecords)} invalid`),
    !isOver(job) && job.state !== 'queued' && el('progress', {ariaLabel: 'Progress', ...parts, ...tasks}),
  ];
}

/** The order as it was asked for stands in until the types are inferred. */
export function jobOrder(job) {
  const {by = [], shuffle} = job.parameters;
  return job.order ?? (shuffle ? `:shuffle(${shuffle})` : by.join(','));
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

function outputFact({output, outputRecords}) {
  const totals = output.files === undefined ? [] : [count(output.files, 'file'), count(outputRecords, 'record'), size(output.bytes)];
  return [el('code', {}, output.path), el('div', {}, totals.join(' · '))];
}

function facts(job) {
  const inputs = (job.parameters.input ?? []).map((input) => el('div', {}, el('code', {}, input)));
  const all = [
    ['State', jobState(job)],
    ['Order', el('code', {}, jobOrder(job))],
    ...job.unique ? [['Unique by', el('code', {}, job.unique)]] : [],
    ['Input', [inputs, `${count(job.inputRecords, 'record')} · ${size(job.inputBytes)}`]],
    ...job.output ? [['Output', outputFact(job)]] : [],
    ...job.owner ? [['Owner', job.owner]] : [],
    ...job.readers ? [['Shared with', job.readers.includes('*') ? 'every caller' : job.readers.join(', ')]] : [],
    ['Kept until', moment(job.expiresAt)],
  ];
  return el('dl.facts', {}, all.map(([name, value]) => el('div', {}, el('dt', {}, name), el('dd', {}, value))));
}

/** The files of a directory that a job has written. */
function outputFiles({path}, problem, signal) {
  const card = el('div.card.flush', {id: 'output'});
  getStores(signal).then((stores) => fill(card, listing(stores, signal, {root: path})), problem.show);
  return card;
}

function deletionQuestion(id, job) {
  if (job?.progress && !isOver(job)) return `Stop and delete ${id}?`;
  return job?.output?.files === undefined ? `Delete ${id} and its result?` : `Delete ${id}? Its output stays in ${job.output.path}.`;
}

export function jobScreen(signal, id) {
  const problem = problemBox();
  const title = el('h1', {}, id);
  const summary = el('div.card');
  const outcome = el('div');
  let job;
  const remove = () => confirm(deletionQuestion(id, job))
    && call('DELETE', jobPath(id)).then(() => location.assign('#/jobs'), problem.show);
  const actions = el('div.actions', {}, el('button', {onclick: remove}, 'Delete'));

  poll(async () => {
    job = await get(jobPath(id), signal);
    if (job.filename) fill(title, job.filename, el('small', {}, id));
    redraw(summary, facts(job), job.replicas.length > 0 && el('div.shares', {}, el('h2', {}, 'Sorted by'), shares(job)));
    redraw(outcome,
      job.problem && message('problem', job.problem.detail),
      invalidWarning(job, job.parameters.invalid?.[0]),
      job.state === 'queued' && message('notice', 'It starts when one of the running jobs ends.'),
      job.progress && progressCard(job));
    if (job.state === 'succeeded' && !job.output) {
      actions.append(downloadLink(job, null, problem));
      outcome.append(resultPages(job, signal));
    } else if (job.state === 'succeeded' && job.output.path.endsWith('/')) {
      outcome.append(outputFiles(job.output, problem, signal));
    }
    return isOver(job);
  }, problem, signal);

  return el('section', {}, el('div.spread.title', {}, title, actions), problem.element, summary, outcome);
}
