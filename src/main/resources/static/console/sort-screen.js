// From a file to a job. Its state outlasts a visit to another screen.

import {preview} from './api.js';
import {curlCommand} from './curl.js';
import {el, fill, keepingFocus, problemBox} from './dom.js';
import {grid} from './grid.js';
import {optionsEditor, optionsFor} from './options.js';
import {byParameter, orderEditor, pick} from './order.js';
import {runJob} from './run.js';
import {count, size} from './units.js';

const screen = el('section');
const progress = el('div');
const problem = problemBox();
const picker = el('input', {
  type: 'file',
  hidden: true,
  onchange() {
    chooseFile(picker.files[0]);
    picker.value = '';
  },
});

let file = null;
let options = {};
let keys = [];
/** The last preview that succeeded. It stays under an error, so that its columns can still be clicked. */
let shown = null;
let isCurrent = false;
let isRunning = false;
let previewing = new AbortController();

export function sortScreen() {
  draw();
  return screen;
}

export function chooseFile(chosen) {
  if (!chosen || isRunning) return;
  file = chosen;
  options = optionsFor(file);
  keys = [];
  shown = null;
  refresh();
}

function parameters() {
  return {by: byParameter(keys), ...options};
}

async function refresh() {
  previewing.abort();
  const {signal} = previewing = new AbortController();
  isCurrent = false;
  draw();
  try {
    shown = await preview(file, parameters(), signal);
    isCurrent = true;
    problem.clear();
  } catch (error) {
    problem.show(error);
  }
  if (!signal.aborted) draw();
}

function optionChanged(name) {
  if (['format', 'delimiter', 'header'].includes(name)) {
    keys = [];
    shown = null;
  }
  refresh();
}

async function run() {
  isRunning = true;
  problem.clear();
  draw();
  try {
    const job = await runJob(file, parameters(), progress);
    if (screen.isConnected) location.hash = `#/jobs/${job.id}`;
  } catch (error) {
    problem.show(error);
  }
  isRunning = false;
  draw();
}

function draw() {
  const scrolled = screen.querySelector('.grid')?.scrollLeft ?? 0;
  keepingFocus(() => fill(screen, picker, file ? workbench() : dropZone()));
  screen.querySelector('.grid')?.scrollTo(scrolled, 0);
}

function dropZone() {
  return el('div.drop', {},
    el('img', {src: '/console/icon.svg', alt: '', width: 56, height: 56}),
    el('h1', {}, 'Drop a file to sort it'),
    el('p.muted', {}, 'CSV, TSV, JSON, NDJSON or text, plain or packed with gzip or zstd. It may be larger than memory.'),
    el('button.primary', {onclick: () => picker.click()}, 'Choose a file'));
}

function workbench() {
  return [
    el('div.spread.title', {},
      el('h1', {}, file.name, el('small', {}, size(file.size))),
      el('div.actions', {},
        el('button', {id: 'another', disabled: isRunning, onclick: () => picker.click()}, 'Another file'),
        el('button.primary', {id: 'run', disabled: isRunning, onclick: run}, 'Sort the file'))),
    progress,
    el('div.card', {inert: isRunning},
      el('div.order', {}, el('h2', {}, 'Order'), orderEditor(keys, isCurrent ? shown.keys : [], refresh)),
      optionsEditor(options, optionChanged)),
    problem.element,
    shown && records(),
    curlCommand(file.name, parameters()),
  ];
}

function records() {
  const sorted = Boolean(keys.length || options.unique || options.limit);
  const scope = shown.whole ? count(shown.inputRecords, 'record') : `the first ${count(shown.inputRecords, 'record')} only`;
  const onPick = (field) => {
    pick(keys, field);
    refresh();
  };
  return el('div.card.flush', {ariaBusy: !isCurrent, inert: isRunning},
    el('div.spread.bar', {}, el('h2', {}, sorted ? 'Sorted preview' : 'First rows'), el('span.muted', {}, `From ${scope}`)),
    grid(shown.fields, sorted ? shown.sorted : shown.records, {keys: keys.length && isCurrent ? shown.keys : keys, onPick}));
}
