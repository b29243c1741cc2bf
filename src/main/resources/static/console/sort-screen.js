// The screen that turns a file into a job. Its state survives a visit to another screen.

import {curlCommand} from './curl.js';
import {el, message, redraw} from './dom.js';
import {Draft} from './draft.js';
import {applyFix, cause, fixName} from './fixes.js';
import {grid} from './grid.js';
import {pick} from './keys.js';
import {optionsEditor, setOption} from './options.js';
import {orderEditor} from './order.js';
import {runJob} from './run.js';
import {uniqueEditor} from './unique.js';
import {count, size} from './units.js';
import {encodingWarning, invalidWarning} from './warnings.js';

const picker = el('input', {
  type: 'file',
  hidden: true,
  onchange() {
    chooseFile(picker.files[0]);
    picker.value = '';
  },
});
const title = el('div');
const progress = el('div');
const workbench = el('div');
const screen = el('section', {}, picker, title, progress, workbench);

let draft = null;
/** The error of the last preview or upload. */
let problem = null;
/** The notice about the last action, as {text, buttons}. */
let notice = null;
let isRunning = false;

export function sortScreen() {
  draw();
  return screen;
}

/** A file that is chosen again because it changed keeps its keys and options. */
export function chooseFile(file) {
  if (!file || isRunning) return;
  const saved = problem?.name === 'NotReadableError' && draft.file.name === file.name && draft.save();
  draft = new Draft(file);
  if (saved) draft.restore(saved);
  problem = null;
  refresh();
}

async function refresh(done = null) {
  const asked = draft;
  const previewing = asked.refresh();
  notice = done;
  draw();
  const error = await previewing.then(() => null, (failure) => failure);
  if (asked !== draft || error?.name === 'AbortError') return;
  problem = error;
  draw();
}

function changeOption(name, value) {
  setOption(draft.options, name, value);
  refresh();
}

/** A button's label and action. */
function fixButton(fix) {
  const name = fixName(fix, problem, draft.keys);
  return [name, () => {
    const saved = draft.save();
    const undo = () => {
      draft.restore(saved);
      refresh();
    };
    applyFix(fix, problem, draft);
    problem = null;
    refresh({text: `Set: ${name}.`, buttons: [['Undo', undo]]});
  }];
}

async function run() {
  isRunning = true;
  problem = null;
  notice = null;
  draw();
  try {
    const job = await runJob(draft.file, draft.parameters(), progress);
    if (screen.isConnected) location.hash = `#/jobs/${job.id}`;
  } catch (error) {
    if (error.name === 'AbortError') notice = {text: 'Cancelled. The file was not sorted.'};
    else problem = error;
  }
  isRunning = false;
  draw();
  document.getElementById('messages')?.scrollIntoView({block: 'nearest'});
}

function draw() {
  redraw(title, draft ? heading() : dropZone());
  redraw(workbench, draft && [
    controls(),
    messages(),
    draft.preview && records(),
    curlCommand(draft.file.name, draft.parameters(), draft.preview?.dialect.format),
  ]);
}

function dropZone() {
  return el('div.drop', {id: 'drop'},
    el('img', {src: '/console/icon.svg', alt: '', width: 56, height: 56}),
    el('h1', {}, 'Drop a file to sort it'),
    el('p.muted', {}, 'CSV, TSV, JSON, NDJSON or text, plain or compressed. It may be larger than memory.'),
    el('button.primary', {onclick: () => picker.click()}, 'Choose a file'));
}

function heading() {
  return el('div.spread.title', {},
    el('h1', {}, draft.file.name, el('small', {}, size(draft.file.size))),
    el('div.actions', {},
      el('button', {disabled: isRunning, onclick: () => picker.click()}, 'Another file'),
      el('button.primary', {disabled: isRunning, onclick: run}, 'Sort the file')));
}

function controls() {
  return el('div.card', {id: 'controls', inert: isRunning},
    orderEditor(draft.keys, draft.fields, draft.isCurrent ? draft.preview.keys : [], refresh),
    uniqueEditor(draft, draft.fields, refresh),
    optionsEditor(draft.options, draft.detected, changeOption, draw));
}

function messages() {
  const buttons = problem?.name === 'NotReadableError' ? [['Choose it again', () => picker.click()]] : problem?.fixes?.map(fixButton);
  return el('div', {id: 'messages', inert: isRunning},
    notice && message('notice', notice.text, notice.buttons),
    problem && message('problem', cause(problem), buttons),
    draft.preview && [
      !problem && invalidWarning(draft.preview),
      encodingWarning(draft.preview, draft.options.charset, (charset) => changeOption('charset', charset)),
    ]);
}

function records() {
  const {keys, preview, isCurrent, isSorted} = draft;
  const caption = problem && !isCurrent ? 'Earlier preview' : isSorted ? 'Sorted preview' : 'First rows';
  const scope = preview.whole ? count(preview.inputRecords, 'record') : `the first ${count(preview.inputRecords, 'record')} only`;
  const onPick = (field) => {
    pick(keys, field);
    refresh();
  };
  return el('div.card.flush', {id: 'preview', ariaBusy: !isCurrent, inert: isRunning},
    el('div.spread.bar', {}, el('h2', {}, caption), el('span.muted', {}, `From ${scope}`)),
    grid(preview.fields, isSorted ? preview.sorted : preview.records, {keys: keys.length && isCurrent ? preview.keys : keys, onPick}));
}
