// The controls for one record of each value, or a few, such as the latest for each user.

import {el, select} from './dom.js';
import {fieldName} from './grid.js';
import {moveKey} from './keys.js';

const WHOLE_RECORD = {name: '', by: ''};

/** A menu of `[label, isChosen, change]`. */
function menu(id, ariaLabel, choices, onChange) {
  return select(choices.map(([label], index) => [index, label]), choices.findIndex(([, isChosen]) => isChosen), {
    id,
    ariaLabel,
    onchange({target}) {
      choices[target.value][2]();
      onChange();
    },
  });
}

/** The choice of what to group by: any one field, which becomes the first key, or several leading keys. */
function groupChoices(keys, fields, grouped, each) {
  const records = each === 1 ? 'one record' : `${each} records`;
  const groupBy = (length) => {
    for (const [index, key] of keys.entries()) key.grouped = index < length;
  };
  const one = (field) => [
    field.by ? `${records} for each ${fieldName(field)}` : `${each === 1 ? 'one' : each} of each identical record`,
    grouped === 1 && keys[0].by === field.by,
    () => {
      moveKey(keys, field, 0);
      groupBy(1);
    },
  ];
  const several = (length) => [
    `${records} for each ${keys.slice(0, length).map((key) => key.name).join(' and ')}`,
    grouped === length,
    () => groupBy(length),
  ];
  return [
    ['all records', grouped === 0, () => groupBy(0)],
    ...keys.slice(1).map((_, index) => several(index + 2)),
    ...[...fields, WHOLE_RECORD].map(one),
  ];
}

/**
 * The choice of which record of a group to keep. "Latest" is the first record under a descending key, because `keep=last`
 * would choose a record with a missing value, which sorts last.
 */
function winnerChoices({keys, options}, fields, grouped) {
  const next = keys[grouped];
  const inFile = (label, isLast) => [label, !next && (options.keep === 'last') === isLast, () => {
    keys.length = grouped;
    if (isLast || options.keep === 'last') options.keep = isLast ? 'last' : undefined;
  }];
  const extreme = (label, descending) => (field) => [
    `with the ${label} ${fieldName(field)}`,
    next?.by === field.by && next.descending === descending,
    () => Object.assign(moveKey(keys, field, grouped), {descending}),
  ];
  const others = [...fields, ...(next?.by === '' ? [WHOLE_RECORD] : [])]
    .filter((field) => !keys.some((key) => key.grouped && key.by === field.by));
  return [
    inFile('the first in the file', false),
    inFile('the last in the file', true),
    ...others.map(extreme('latest or highest', true)),
    ...others.map(extreme('earliest or lowest', false)),
  ];
}

function countInput({options}, each, onChange) {
  const onchange = ({target}) => {
    if (!target.reportValidity()) return;
    options.keep = target.valueAsNumber > 1 ? String(target.valueAsNumber) : undefined;
    onChange();
  };
  return el('label', {id: 'each'}, 'How many ', el('input', {type: 'number', min: 1, required: true, defaultValue: each, onchange}));
}

/** The choice between an order that starts with the keys of the groups, and one by the other keys alone. */
function orderChoices(sort, grouped) {
  const choice = (keys, sortsByGroups) =>
    [`in order of ${keys.map((key) => key.name).join(', ')}`, sort.sortsByGroups === sortsByGroups, () => Object.assign(sort, {sortsByGroups})];
  return [choice(sort.keys, true), choice(sort.keys.slice(grouped), false)];
}

function groupControls(sort, fields, grouped, each, onChange) {
  return [
    sort.seed === null
      ? menu('winner', 'Which one to keep', winnerChoices(sort, fields, grouped), onChange)
      : el('span.muted', {}, 'chosen at random'),
    sort.keys.length > grouped && menu('kept-order', 'Order of the kept records', orderChoices(sort, grouped), onChange),
    sort.keep !== 'last' && countInput(sort, each, onChange),
  ];
}

/** Controls that change the sort's keys and its `keep`, and then call `onChange`. */
export function uniqueEditor(sort, previewed, onChange) {
  const fields = [...new Map([...previewed, ...sort.keys].map((field) => [field.by, field])).values()].filter((field) => field.by);
  const grouped = sort.keys.filter((key) => key.grouped).length;
  const each = Number(sort.keep) || 1;
  return el('div.unique', {},
    el('h2', {}, 'Keep'),
    menu('unique', 'Records to keep', groupChoices(sort.keys, fields, grouped, each), onChange),
    grouped > 0
      ? groupControls(sort, fields, grouped, each, onChange)
      : el('span.muted', {}, 'or only one for each value, such as the latest for each user'));
}
