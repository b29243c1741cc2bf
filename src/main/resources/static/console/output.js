// Where a job writes its result. An output is {path, compress, size, records, by}, and one without a path is a download.

import {el, select} from './dom.js';
import {chooseOutput} from './store-dialog.js';

const TIME_UNITS = ['hour', 'day', 'month', 'year'];
const CODECS = [['', 'None'], ['gzip', 'gzip'], ['zstd', 'zstd']];

const isDirectory = (output) => output.path?.endsWith('/') ?? false;

/** Only the first key can name directories, and only if it is a field. `by` is 'value' or a unit of time. */
function splitBy({by}, [key]) {
  if (!by || !key?.by) return null;
  return by === 'value' ? key.by : `${key.by}:${by}`;
}

export function outputParameters(output, keys) {
  return output.path && {
    output: output.path,
    ...(isDirectory(output) && {'split-size': output.size, 'split-records': output.records, 'split-by': splitBy(output, keys)}),
    compress: output.compress,
  };
}

function fileOptions(output, [key], set) {
  const field = (name, label, properties) => el('label', {id: `output-${name}`}, label,
    el('input', {...properties, defaultValue: output[name] ?? '', onchange: ({target}) => set(name, target.value.trim())}));
  const menu = (name, label, choices) => el('label', {id: `output-${name}`}, label,
    select(choices, output[name] ?? '', {onchange: ({target}) => set(name, target.value)}));
  return el('div.options', {},
    menu('compress', 'Compression', isDirectory(output) ? CODECS : CODECS.with(0, ['', 'As its name says'])),
    isDirectory(output) && [
      field('size', 'Most bytes in a file', {placeholder: '256MB'}),
      field('records', 'Most records in a file', {type: 'number', min: 1, placeholder: 'Any number'}),
      Boolean(key?.by) && menu('by', 'Subdirectories', [
        ['', 'None'],
        ['value', `For each ${key.name}`],
        ...TIME_UNITS.map((unit) => [unit, `For each ${unit} of ${key.name}`]),
      ]),
    ]);
}

/** Controls that change a draft's output, and then call `onChange`. There are none unless a store may be written. */
export function outputEditor({output, ordering, stem}, stores, onChange) {
  const writable = stores.filter((store) => store.write).map(({name}) => name);
  if (!writable.length) return null;
  const set = (name, value) => {
    output[name] = value || undefined;
    onChange();
  };
  const [, store = '', within = `sorted-${stem}/`] = output.path?.match(/^([^/]*)\/(.*)$/s) ?? [];
  const places = [['', 'A download'], ...[...new Set([...writable, store])].filter(Boolean).map((name) => [name, `The store ${name}`])];
  const browse = async () => set('path', await chooseOutput(stores, output.path) ?? output.path);
  return el('div.output', {},
    el('div.place', {},
      el('h2', {}, 'Output'),
      select(places, store, {ariaLabel: 'Output', onchange: ({target}) => set('path', target.value && `${target.value}/${within}`)}),
      output.path && [
        el('input.grow', {ariaLabel: 'Path in the store', spellcheck: false, defaultValue: within, onchange: ({target}) => set('path', `${store}/${target.value}`)}),
        el('button', {onclick: browse}, 'Browse'),
        el('span.muted', {}, isDirectory(output) ? 'A directory of files' : 'One file. End it with / for a directory.'),
      ]),
    output.path && fileOptions(output, ordering, set));
}
