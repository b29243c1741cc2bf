// The order that is being built: a list of {by, name, type, descending}, and its controls.

import {el, select} from './dom.js';
import {fieldName} from './grid.js';

const TYPES = [
  'text', 'text:ignore-case', 'number', 'number(decimal-comma)', 'time', 'time(day-first)', 'time(month-first)',
  'natural', 'semver', 'ip', 'size',
];

/** The value of `by`. A key on the whole record has an empty name, and so needs some modifier. */
export function byParameter(keys) {
  return keys.map((key) => `${key.by}${key.type && `:${key.type}`}${key.descending ? ':desc' : ''}` || ':asc').join(',');
}

/** A click on a column adds it, a second reverses it, and a third removes it. */
export function pick(keys, field) {
  const key = keys.find((each) => each.by === field.by);
  if (!key) keys.push({by: field.by, name: fieldName(field), type: '', descending: false});
  else if (!key.descending) key.descending = true;
  else keys.splice(keys.indexOf(key), 1);
}

/** The keys as controls, which change the list and then call `onChange`. `settled` are the keys of the last preview. */
export function orderEditor(keys, settled, onChange) {
  if (keys.length === 0) return el('p.muted', {}, 'Click a column to sort by it. Click more to break ties.');
  return el('ol.keys', {}, keys.map((key, index) => {
    const inferred = !key.type && settled.find((each) => each.by === key.by)?.type;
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
      select([['', inferred ? `${inferred} (inferred)` : 'infer the type'], ...TYPES.map((type) => [type, type])], key.type, {
        id: `type-${index}`,
        ariaLabel: `Type of ${key.name}`,
        onchange(event) {
          key.type = event.target.value;
          onChange();
        },
      }),
      button('reverse', `Reverse ${key.name}`, key.descending ? '↓ desc' : '↑ asc', () => key.descending = !key.descending),
      index > 0 && button('raise', `Sort by ${key.name} sooner`, '←', () => keys.splice(index - 1, 2, key, keys[index - 1])),
      button('remove', `Remove ${key.name}`, '×', () => keys.splice(index, 1)));
  }));
}
