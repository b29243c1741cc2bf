// Records as a table.

import {el} from './dom.js';
import {count} from './units.js';

/** A browser takes seconds to lay out a much wider table. */
const MOST_COLUMNS = 200;

export function fieldName(field) {
  return field.name || 'whole record';
}

/**
 * A table of a preview's rows. `keys` mark their columns, `first` numbers the first row, rows with a number above `lastValid` are
 * marked as invalid, and `onPick` makes the headings buttons.
 */
export function grid(fields, rows, {keys = [], first = 1, lastValid = Infinity, onPick}) {
  const ranks = fields.map((field) => keys.findIndex((key) => key.by === field.by));
  const columns = [...fields.keys()].filter((column) => column < MOST_COLUMNS || ranks[column] >= 0);
  const style = (column) => ranks[column] < 0 ? '' : `keyed ${keys[ranks[column]].type?.startsWith('number') ? 'number' : ''}`;

  const heading = (column) => {
    const field = fields[column];
    const key = keys[ranks[column]];
    const content = [
      fieldName(field),
      key && el('span.rank', {ariaHidden: true}, key.descending ? '↓' : '↑', keys.length > 1 && ranks[column] + 1),
    ];
    const ariaSort = key ? (key.descending ? 'descending' : 'ascending') : null;
    return el('th', {scope: 'col', className: style(column), ariaSort},
      onPick ? el('button', {id: `column-${column}`, onclick: () => onPick(field)}, content) : content);
  };

  const line = (row, index) => {
    const isInvalid = row.invalid !== undefined || first + index > lastValid;
    return el(isInvalid ? 'tr.invalid' : 'tr', {},
      el('td.ordinal', {}, isInvalid && el('span.state.invalid', {}, 'invalid'), count(first + index)),
      row.invalid === undefined
        ? columns.map((column) => el('td', {className: style(column), title: row.cells[column] ?? ''}, row.cells[column]))
        : el('td', {colSpan: columns.length, title: row.invalid}, row.invalid));
  };

  return el('div.grid', {tabIndex: 0, role: 'region', ariaLabel: 'Records'},
    el('table', {},
      el('thead', {}, el('tr', {}, el('th.ordinal', {scope: 'col'}, '#'), columns.map(heading))),
      el('tbody', {}, rows.map(line))),
    rows.length === 0 && el('p.empty', {}, 'No records.'),
    columns.length < fields.length && el('p.bar.muted', {}, `Not shown: ${count(fields.length - columns.length, 'more field')}.`));
}
