// The screen that turns a file, or files in stores, into a job. Its state survives a visit to another screen.

import {getStores} from './api.js';
import {curlCommand} from './curl.js';
import {el, message, redraw} from './dom.js';
import {Draft} from './draft.js';
import {applyFix, cause, fixName} from './fixes.js';
import {grid} from './grid.js';
import {parseKey, pick, splitKeys} from './keys.js';
import {optionsEditor, setOption} from './options.js';
import {orderEditor} from './order.js';
import {outputEditor} from './output.js';
import {runJob} from './run.js';
import {chooseInputs} from './store-dialog.js';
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

let stores = [];
let draft = null;
/** The error of the last preview or upload. */
let problem = null;
/** The notice about the last action, as {text, buttons}. */
let notice = null;
let isRunning = false;

export function sortScreen() {
  draw();
  loadStores();
  return screen;
}

/** A file can be sorted without the stores, and its calls report whatever made this one fail. */
async function loadStores() {
  stores = await getStores().catch(() => stores);
  draw();
}

/** A file that is chosen again because it changed keeps its keys and options. */
export function chooseFile(file) {
  if (!file || isRunning) return;
  const saved = problem?.name === 'NotReadableError' && draft.file.name === file.name && draft.save();
  draft = new Draft({file});
  if (saved) draft.restore(saved);
  problem = null;
  // The first call may have failed, as when the prompt for a key was dismissed.
  if (!stores.length) loadStores();
  refresh();
}

/** Adds inputs to a draft that has some, and otherwise starts another draft. */
async function chooseFromStore() {
  const inputs = await chooseInputs(stores, draft?.inputs.at(-1));
  if (!inputs) return;
  if (draft?.inputs.length) draft.inputs = [...new Set([...draft.inputs, ...inputs])];
  else draft = new Draft({inputs});
  problem = null;
  refresh();
  screen.querySelector('.add-field input').focus();
}

function removeInput(input) {
  draft.inputs = draft.inputs.filter((each) => each !== input);
  problem = null;
  if (draft.inputs.length) return refresh();
  draft = null;
  draw();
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
    const job = await runJob(draft, progress);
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
    curlCommand(draft),
  ]);
}

function dropZone() {
  return el('div.drop', {id: 'drop'},
    el('img', {src: '/console/icon.svg', alt: '', width: 56, height: 56}),
    el('h1', {}, 'Drop a file to sort it'),
    el('p.muted', {}, 'CSV, TSV, JSON, NDJSON or text, plain or compressed. It may be larger than memory.'),
    el('div.actions', {}, el('button.primary', {onclick: () => picker.click()}, 'Choose a file'), storeButton('Choose from a store')));
}

function storeButton(label) {
  return stores.some((store) => store.read) && el('button', {id: 'from-store', disabled: isRunning, onclick: chooseFromStore}, label);
}

function heading() {
  const {file, inputs} = draft;
  return el('div.spread.title', {},
    file
      ? el('h1', {}, file.name, el('small', {}, size(file.size)))
      : el('h1', {}, inputs[0], inputs.length > 1 && el('small', {}, `and ${count(inputs.length - 1)} more`)),
    el('div.actions', {},
      el('button', {disabled: isRunning, onclick: () => picker.click()}, file ? 'Another file' : 'Choose a file'),
      file && storeButton('Choose from a store'),
      el('button.primary', {disabled: isRunning, onclick: run}, file ? 'Sort the file' : 'Start the job')));
}

function inputList() {
  const item = (input) => el('li', {},
    el('strong', {}, input),
    el('button.quiet', {ariaLabel: `Remove ${input}`, title: 'Remove', onclick: () => removeInput(input)}, '×'));
  return el('div.order.inputs', {id: 'inputs'}, el('h2', {}, 'Input'), el('ol.keys', {}, draft.inputs.map(item)), storeButton('Add input'));
}

/** The keys with the types that a preview gave them. */
function settledKeys({keys, unique}) {
  return [...keys, ...splitKeys(unique).map(parseKey)];
}

function controls() {
  return el('div.card', {id: 'controls', inert: isRunning},
    !draft.file && inputList(),
    orderEditor(draft, draft.isCurrent ? settledKeys(draft.preview) : [], refresh),
    uniqueEditor(draft, draft.fields, refresh),
    optionsEditor(draft.options, draft.detected, changeOption, draw),
    outputEditor(draft, stores, draw));
}

function messages() {
  const buttons = problem?.name === 'NotReadableError' ? [['Choose it again', () => picker.click()]] : problem?.fixes?.map(fixButton);
  return el('div', {id: 'messages', inert: isRunning},
    notice && message('notice', notice.text, notice.buttons),
    problem && message('problem', cause(problem), buttons),
    draft.preview && [
      !problem && invalidWarning(draft.preview, draft.options.invalid),
      encodingWarning(draft.preview, draft.options.charset, (charset) => changeOption('charset', charset)),
    ]);
}

function records() {
  const {keys, ordering, preview, isCurrent, isSorted} = draft;
  const caption = problem && !isCurrent ? 'Earlier preview' : isSorted ? 'Sorted preview' : 'First rows';
  const scope = preview.whole ? count(preview.inputRecords, 'record') : `the first ${count(preview.inputRecords, 'record')} only`;
  const onPick = (field) => {
    pick(keys, field);
    refresh();
  };
  return el('div.card.flush', {id: 'preview', ariaBusy: !isCurrent, inert: isRunning},
    el('div.spread.bar', {}, el('h2', {}, caption), el('span.muted', {}, `From ${scope}`)),
    grid(preview.fields, isSorted ? preview.sorted : preview.records, {keys: ordering.length && isCurrent ? preview.keys : ordering, onPick}));
}
