// The fixes that an error suggests. Each is a set of parameters; its `by` or `unique` replaces the key that the error names.

import {fieldName} from './grid.js';
import {keyOn, parseKey} from './keys.js';
import {optionName, setOption} from './options.js';
import {typeName} from './types.js';
import {count} from './units.js';

const rows = (value, edge) => value === '1' ? `the ${edge} row` : `the ${edge} ${count(Number(value), 'row')}`;

function headerWords(value) {
  if (value === 'false' || value === '0') return 'Sort the first row as data';
  return value === 'true' ? 'Keep the header on top' : `Keep ${rows(value, 'first')} on top`;
}

/** For each parameter, its value in words, or something falsy where the option's own name and value will do. */
const WORDS = new Map(Object.entries({
  header: headerWords,
  footer: (value) => value === '0' ? 'Sort the last row as data' : `Keep ${rows(value, 'last')} at the bottom`,
  comment: (value) => value ? `Treat lines that start with ${value} as comments` : 'Treat no line as a comment',
  root: (value) => value ? `Sort the records in ${value}` : 'Take the whole object as one record',
  format: (value) => `Read as ${value === 'text' ? 'lines of text' : value.toUpperCase()}`,
  charset: (value) => `Read as ${value}`,
  invalid: (value) => value === 'last' && 'Put invalid records last',
  quote: (value) => value === 'none' && 'Treat quotes as ordinary text',
  escape: (value) => value === 'backslash' ? 'Let a backslash escape a quote' : 'Treat backslashes as ordinary text',
  'record-end': (value) => value === 'nul' && 'End records at NUL bytes',
}));

/** The index of the key that a problem names, or -1. */
function concerned(keys, problem) {
  return keys.length === 1 ? 0 : keys.findIndex((key) => key.by === parseKey(problem.key ?? '').by);
}

/** The key that a fix's `by` or `unique` puts in the place of `old`, if there is one. */
function replacement(old, text) {
  const {by, type, descending} = parseKey(text);
  const name = old?.by === by ? old.name : fieldName({name: by});
  return {...(old ?? keyOn({by})), by, name, type, descending};
}

function keyWords(old, text) {
  const key = replacement(old, text);
  if (old?.by === key.by && key.type) return `Read ${key.name} as ${typeName(key.type)}`;
  return `${old?.grouped ? 'Group' : 'Sort'} by ${key.name}${key.type && ` as ${typeName(key.type)}`}${key.descending ? ', descending' : ''}`;
}

/** A problem's message, up to the sentence that gives a fix as a parameter. The buttons say the rest. */
export function cause({message, fixes = []}) {
  const advice = Math.min(...fixes.flatMap(Object.keys).map((name) => message.indexOf(` ${name}=`)).filter((index) => index >= 0));
  const end = advice < Infinity ? message.lastIndexOf('. ', advice) : -1;
  return end < 0 ? message : message.slice(0, end + 1);
}

export function fixName(fix, problem, keys) {
  return Object.entries(fix)
    .map(([name, value]) =>
      name === 'by' || name === 'unique' ? keyWords(keys[concerned(keys, problem)], value) : WORDS.get(name)?.(value) || optionName(name, value))
    .join(' · ');
}

export function applyFix({unique, by = unique, ...others}, problem, {keys, options}) {
  for (const [name, value] of Object.entries(others)) setOption(options, name, value);
  if (by === undefined) return;
  const index = concerned(keys, problem);
  keys[index < 0 ? keys.length : index] = replacement(keys[index], by);
}
