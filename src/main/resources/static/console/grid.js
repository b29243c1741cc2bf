// Records as a table.

import {el} from './dom.js';
import {count} from './units.js';

export function fieldName(field) {
  return field.name || 'whole record';
}

/**
 * A table of a preview's rows. `keys` mark their columns, `first` numbers the first row, and `onPick` makes the headings
 * buttons.
 */
export function grid(fields, rows, {keys = [], first = 1, onPick}) {
  const ranks = fields.map((field) => keys.findIndex((key) => key.by === field.by));
  const style = (column) => ranks[column] < 0 ? '' : `keyed ${keys[ranks[column]].type?.startsWith('number') ? 'number' : ''}`;

  const heading = (field, column) => {
    const key = keys[ranks[column]];
    const content = [
      fieldName(field),
      key && el('span.rank', {ariaHidden: true}, key.descending ? '↓' : '↑', keys.length > 1 && ranks[column] + 1),
    ];
    const ariaSort = key ? (key.descending ? 'descending' : 'ascending') : null;
    return el('th', {scope: 'col', className: style(column), ariaSort},
      onPick ? el('button', {id: `column-${column}`, onclick: () => onPick(field)}, content) : content);
  };

  const line = (row, index) => el('tr', {},
    el('td.ordinal', {}, count(first + index)),
    row.invalid === undefined
      ? row.cells.map((cell, column) => el('td', {className: style(column), title: cell ?? ''}, cell))
      : el('td.invalid', {colSpan: fields.length, title: 'This record cannot be read.'}, row.invalid));

  return el('div.grid', {tabIndex: 0, role: 'region', ariaLabel: 'Records'},
    el('table', {},
      el('thead', {}, el('tr', {}, el('th.ordinal', {scope: 'col'}, '#'), fields.map(heading))),
      el('tbody', {}, rows.map(line))),
    rows.length === 0 && el('p.empty', {}, 'No records.'));
}
