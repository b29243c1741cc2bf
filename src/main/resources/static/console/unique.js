// The controls for one record of each value, such as the latest for each user.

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
function groupChoices(keys, fields, grouped) {
  const groupBy = (length) => {
    for (const [index, key] of keys.entries()) key.grouped = index < length;
  };
  const one = (field) => [
    field.by ? `one record for each ${fieldName(field)}` : 'one of each identical record',
    grouped === 1 && keys[0].by === field.by,
    () => {
      moveKey(keys, field, 0);
      groupBy(1);
    },
  ];
  const several = (length) => [
    `one record for each ${keys.slice(0, length).map((key) => key.name).join(' and ')}`,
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
  const inFile = (label, keep) => [label, !next && options.keep === keep, () => {
    keys.length = grouped;
    options.keep = keep;
  }];
  const extreme = (label, descending) => (field) => [
    `with the ${label} ${fieldName(field)}`,
    next?.by === field.by && next.descending === descending,
    () => Object.assign(moveKey(keys, field, grouped), {descending}),
  ];
  const others = [...fields, ...(next?.by === '' ? [WHOLE_RECORD] : [])]
    .filter((field) => !keys.some((key) => key.grouped && key.by === field.by));
  return [
    inFile('the first in the file', undefined),
    inFile('the last in the file', 'last'),
    ...others.map(extreme('latest or highest', true)),
    ...others.map(extreme('earliest or lowest', false)),
  ];
}

/** Controls that change the sort's keys and its `keep`, and then call `onChange`. */
export function uniqueEditor(sort, previewed, onChange) {
  const fields = [...new Map([...previewed, ...sort.keys].map((field) => [field.by, field])).values()].filter((field) => field.by);
  const grouped = sort.keys.filter((key) => key.grouped).length;
  return el('div.unique', {},
    el('h2', {}, 'Keep'),
    menu('unique', 'Records to keep', groupChoices(sort.keys, fields, grouped), onChange),
    grouped > 0
      ? menu('winner', 'Which one to keep', winnerChoices(sort, fields, grouped), onChange)
      : el('span.muted', {}, 'or only one for each value, such as the latest for each user'));
}
