// The controls that build the order.

import {el, select} from './dom.js';
import {fieldName} from './grid.js';
import {keyOn} from './keys.js';
import {TYPES, timePattern, typeName} from './types.js';

/** Where a pattern starts from. */
const EXAMPLE_PATTERN = 'time(dd/MM/yyyy HH:mm)';

function typeControls(key, index, inferred, onChange) {
  const setType = (type) => {
    key.type = type;
    onChange();
  };
  const pattern = timePattern(key.type);
  const types = new Set([...TYPES, pattern === undefined && key.type].filter(Boolean));
  const choices = [
    ['', inferred ? `${typeName(inferred)} (inferred)` : 'infer the type'],
    ...[...types].map((type) => [type, typeName(type)]),
    [pattern === undefined ? EXAMPLE_PATTERN : key.type, 'date or time by a pattern'],
  ];
  return [
    select(choices, key.type, {id: `type-${index}`, ariaLabel: `Type of ${key.name}`, onchange: ({target}) => setType(target.value)}),
    pattern !== undefined && el('input', {
      ariaLabel: `Pattern of ${key.name}`,
      defaultValue: pattern,
      onchange: ({target}) => setType(`time(${target.value})`),
    }),
  ];
}

function keyItem(keys, index, settled, onChange) {
  const key = keys[index];
  const button = (id, ariaLabel, text, change) => el('button.quiet', {
    id: `${id}-${index}`,
    ariaLabel,
    title: ariaLabel,
    onclick() {
      change();
      onChange();
    },
  }, text);
  return el('li', {},
    el('strong', {}, key.name),
    typeControls(key, index, !key.type && settled.find((each) => each.by === key.by)?.type, onChange),
    button('reverse', `Reverse ${key.name}`, key.descending ? '↓ desc' : '↑ asc', () => {
      key.descending = !key.descending;
    }),
    keys[index - 1]?.grouped === key.grouped
      && button('raise', `Sort by ${key.name} sooner`, '←', () => keys.splice(index - 1, 2, key, keys[index - 1])),
    button('remove', `Remove ${key.name}`, '×', () => keys.splice(index, 1)));
}

/** A field that the preview lacks is taken as a path. Quotes keep a comma or colon in it from ending the key. */
function typedField(text, fields) {
  const by = text.startsWith("'") ? text : text.replace(/[^.]*[,:][^.]*/g, (step) => `'${step.replaceAll("'", "''")}'`);
  return fields.find((field) => fieldName(field) === text) ?? {name: text, by};
}

function fieldAdder(keys, fields, onChange) {
  const input = el('input', {required: true, pattern: '.*\\S.*', autocomplete: 'off', placeholder: 'Any field', ariaLabel: 'Field to sort by'});
  input.setAttribute('list', 'fields');
  const onsubmit = (event) => {
    event.preventDefault();
    const field = typedField(event.target.elements[0].value.trim(), fields);
    if (!keys.some((key) => key.by === field.by)) keys.push(keyOn(field));
    event.target.reset();
    onChange();
  };
  return el('form.add-field', {onsubmit},
    input,
    el('datalist', {id: 'fields'}, fields.map((field) => el('option', {value: fieldName(field)}))),
    el('button', {}, 'Add'));
}

/** The keys as controls, which change the list and then call `onChange`. `settled` are the keys of the last preview. */
export function orderEditor(keys, fields, settled, onChange) {
  return el('div.order', {},
    el('h2', {}, 'Order'),
    keys.length === 0
      ? el('p.muted', {}, 'Click a column to sort by it. Click more to break ties.')
      : el('ol.keys', {}, keys.map((_, index) => keyItem(keys, index, settled, onChange))),
    fieldAdder(keys, fields, onChange));
}
