// The parameters of a sort, other than its keys and `unique`.

import {el, select} from './dom.js';

const FOR_CELLS = ['delimiter', 'header', 'footer', 'quote', 'escape'];
const NUMBER = {type: 'number', min: 0, placeholder: 'None'};

/** Each option is a menu of `choices` or an `input`. A `rare` option shows only when set, or under "More options". */
const OPTIONS = new Map(Object.entries({
  format: {label: 'Format', choices: [['', 'Automatic'], ['csv', 'CSV'], ['tsv', 'TSV'], ['ndjson', 'NDJSON'], ['json', 'JSON'], ['text', 'Text']]},
  delimiter: {label: 'Delimiter', choices: [['', 'Automatic'], [',', 'Comma'], [';', 'Semicolon'], ['tab', 'Tab'], ['|', 'Bar'], ['blanks', 'Blanks']]},
  header: {label: 'Header rows', choices: [['', 'Automatic'], ['true', 'Yes'], ['false', 'No'], ['1', '1'], ['2', '2'], ['3', '3']]},
  charset: {label: 'Encoding', choices: [
    ['', 'UTF-8'], ['windows-1252', 'Windows-1252'], ['windows-1250', 'Windows-1250'], ['windows-1251', 'Windows-1251'],
    ['iso-8859-15', 'ISO 8859-15'],
  ]},
  invalid: {label: 'Invalid records', choices: [['', 'Stop'], ['last', 'Put last'], ['drop', 'Leave out']]},
  limit: {label: 'Limit', input: NUMBER},
  footer: {label: 'Footer rows', input: {...NUMBER, placeholder: 'Automatic'}, rare: true},
  comment: {label: 'Comments start with', input: {placeholder: 'Automatic'}, rare: true},
  quote: {label: 'Quotes', choices: [['', 'Automatic'], ['none', 'Ordinary text']], rare: true},
  escape: {label: 'Quote in a cell', choices: [['', 'Automatic'], ['double', 'Doubled'], ['backslash', 'After a backslash']], rare: true},
  root: {label: 'JSON array of records', input: {placeholder: 'Automatic'}, rare: true},
  'record-end': {label: 'Records end with', choices: [['', 'A line break'], ['nul', 'A NUL byte']], rare: true},
}));

let showsAll = false;

/** An option and its value, in the words of its control. */
export function optionName(name, value) {
  const {label = name, choices} = OPTIONS.get(name) ?? {};
  return `${label}: ${choices?.find(([each]) => each === value)?.[1] ?? value}`;
}

/** Sets an option; `undefined` lets the service infer it. Choosing JSON clears the options of delimited text. */
export function setOption(options, name, value) {
  if (name === 'format' && value?.endsWith('json')) for (const each of FOR_CELLS) delete options[each];
  options[name] = value;
}

function control(name, value, detected, onChange) {
  const {label = name, choices, input} = OPTIONS.get(name) ?? {};
  const onchange = ({target}) => onChange(name, target.value || undefined);
  const labelled = (element) => el('label', {id: `option-${name}`}, label, element);
  if (!choices) return labelled(el('input', {...input, ...(value === '' && {placeholder: 'None'}), defaultValue: value ?? '', onchange}));
  const menu = new Map(choices);
  if (value && !menu.has(value)) menu.set(value, value);
  if (!value && menu.get('') === 'Automatic' && menu.has(detected)) menu.set('', `${menu.get(detected)} (auto)`);
  return labelled(select([...menu], value ?? '', {onchange}));
}

/**
 * Controls that call `onChange` with an option's name and value. `detected` has the values that the service inferred. An
 * option that a fix has set, and that has no control, gets a plain input. `onToggle` must redraw the controls.
 */
export function optionsEditor(options, detected, onChange, onToggle) {
  const format = options.format ?? detected.format;
  const isJson = format?.endsWith('json');
  const applies = (name) => isJson ? !FOR_CELLS.includes(name) : name !== 'root' || !format;
  const isShown = (name) => options[name] !== undefined || (OPTIONS.has(name) && applies(name) && (showsAll || !OPTIONS.get(name).rare));
  const names = [...new Set([...OPTIONS.keys(), ...Object.keys(options)])].filter((name) => name !== 'keep' && isShown(name));
  const onclick = () => {
    showsAll = !showsAll;
    onToggle();
  };
  return el('div.options', {},
    names.map((name) => control(name, options[name], detected[name], onChange)),
    el('button.quiet', {ariaExpanded: showsAll, onclick}, showsAll ? 'Fewer options' : 'More options'));
}
