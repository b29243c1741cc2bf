// The controls that build the order.

import {el, select} from './dom.js';
import {fieldName} from './grid.js';
import {keyOn} from './keys.js';
import {TYPES, timePattern, typeName} from './types.js';

/** The initial value of a custom time pattern. */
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

function keyItem({keys, ordering}, index, settled, onChange) {
  const key = keys[index];
  const orders = ordering.includes(key);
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
    !orders && el('span.quiet', {}, 'only groups'),
    orders && button('reverse', `Reverse ${key.name}`, key.descending ? '↓ desc' : '↑ asc', () => {
      key.descending = !key.descending;
    }),
    orders && keys[index - 1]?.grouped === key.grouped
      && button('raise', `Sort by ${key.name} sooner`, '←', () => keys.splice(index - 1, 2, key, keys[index - 1])),
    button('remove', `Remove ${key.name}`, '×', () => keys.splice(index, 1)));
}

/** A field that is not in the preview is read as a path. It is quoted so that a comma or colon does not end the key. */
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

function shuffleItem(draft, onChange) {
  const setSeed = (seed) => {
    draft.seed = seed;
    onChange();
  };
  const onchange = ({target}) => target.reportValidity() && setSeed(target.value);
  return el('li', {id: 'shuffled'},
    el('strong', {}, 'shuffled'),
    'seed',
    el('input', {ariaLabel: 'Seed', required: true, pattern: '[0-9]{1,18}', inputMode: 'numeric', defaultValue: draft.seed, onchange}),
    el('button.quiet', {ariaLabel: 'Stop shuffling', title: 'Stop shuffling', onclick: () => setSeed(null)}, '×'));
}

/** Controls that edit the list of keys and then call `onChange`. `settled` holds the keys as the last preview typed them. */
export function orderEditor(draft, settled, onChange) {
  const {keys, fields, file} = draft;
  const isShuffled = draft.seed !== null;
  const shuffle = () => {
    draft.shuffle();
    onChange();
  };
  const hint = file ? 'Click a column to sort by it. Click more to break ties.' : 'Type a field to sort by. Add more to break ties.';
  return el('div.order', {},
    el('h2', {}, 'Order'),
    keys.length === 0 && !isShuffled
      ? el('p.muted', {}, hint)
      : el('ol.keys', {}, keys.map((_, index) => keyItem(draft, index, settled, onChange)), isShuffled && shuffleItem(draft, onChange)),
    fieldAdder(keys, fields, onChange),
    !isShuffled && el('button.quiet', {id: 'shuffle', onclick: shuffle}, 'Shuffle'));
}
