// How far a job that reads or writes a store has got: its stages, its bytes, and the tasks that are running.

import {el, gauge} from './dom.js';
import {count, size} from './units.js';

const stageName = (stage) => stage[0].toUpperCase() + stage.slice(1);

/** The API counts a stage's tasks from 0, and the screen from 1. */
function runningTasks(running) {
  const byReplica = [...Map.groupBy(running, (task) => task.replica)].sort(([a], [b]) => a.localeCompare(b));
  return el('div.shares', {id: 'running'},
    el('h2', {}, 'Running now'),
    byReplica.map(([replica, tasks]) => el('div.spread.gauge', {},
      el('span', {}, replica),
      el('span', {}, tasks.map(({stage, task}) => el('span.state', {}, `${stageName(stage)} ${count(task + 1)}`))))));
}

export function progressCard({progress, output}) {
  const {stages, running, inputFiles, bytesRead, bytesToRead, bytesWritten} = progress;
  const traffic = [
    inputFiles > 0 && `Read ${size(bytesRead)} of ${size(bytesToRead)} in ${count(inputFiles, 'file')}`,
    output && `Written ${size(bytesWritten)}`,
  ];
  return el('div.card', {id: 'progress'},
    el('div.spread', {}, el('h2', {}, 'Stages'), el('span.muted', {}, traffic.filter(Boolean).join(' · '))),
    el('div.stages', {}, stages.map(({name, done, tasks}) => gauge(stageName(name), done, tasks, `${count(done)} of ${count(tasks, 'task')}`))),
    running.length > 0 && runningTasks(running));
}
