// The parameters of a sort, other than its keys.

import {el, select} from './dom.js';

const EXTENSIONS = new Map([['csv', 'csv'], ['tsv', 'tsv'], ['tab', 'tsv'], ['json', 'json'], ['ndjson', 'ndjson'], ['jsonl', 'ndjson']]);
const FOR_CELLS = ['delimiter', 'header', 'quote'];
const MENUS = [
  ['format', 'Format', [['csv', 'CSV'], ['tsv', 'TSV'], ['ndjson', 'NDJSON'], ['json', 'JSON'], ['text', 'Text']]],
  ['delimiter', 'Delimiter', [['', 'Automatic'], [',', 'Comma'], [';', 'Semicolon'], ['tab', 'Tab'], ['|', 'Bar']]],
  ['header', 'Header row', [['', 'Automatic'], ['true', 'Yes'], ['false', 'No']]],
  ['quote', 'Quotes', [['', 'Automatic'], ['none', 'Ordinary text']]],
  ['unique', 'Equal keys', [['', 'Keep all'], ['true', 'Keep the first']]],
  ['invalid', 'Bad records', [['', 'Stop'], ['last', 'Put last']]],
];

export function unpackedName(name) {
  return name.replace(/\.(gz|zst)$/i, '');
}

export function optionsFor(file) {
  return {format: EXTENSIONS.get(unpackedName(file.name).split('.').pop().toLowerCase()) ?? 'text'};
}

/** Controls that change the options, and then call `onChange` with the name of the one that changed. */
export function optionsEditor(options, onChange) {
  const control = (name) => ({
    id: `option-${name}`,
    onchange(event) {
      options[name] = event.target.value;
      if (name === 'format') FOR_CELLS.forEach((each) => delete options[each]);
      onChange(name);
    },
  });
  return el('div.options', {},
    MENUS.filter(([name]) => !options.format.endsWith('json') || !FOR_CELLS.includes(name))
      .map(([name, label, choices]) => el('label', {}, label, select(choices, options[name] ?? '', control(name)))),
    el('label', {}, 'Limit',
      el('input', {type: 'number', min: 0, placeholder: 'None', value: options.limit ?? '', ...control('limit')})));
}
