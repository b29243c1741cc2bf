// The form that looks records up in a result, by the keys that it is ordered by.

import {el} from './dom.js';
import {fieldName} from './grid.js';

/** The controls of one key. `update` shows what can be asked of it, and tells whether it has a value. */
function keyControls({by, descending}) {
  const name = fieldName({name: by});
  const input = (parameter, label, placeholder) =>
    el('input', {name: parameter, placeholder, ariaLabel: `${name} ${label}`, autocomplete: 'off', spellcheck: false});
  const equal = input('key', 'equals', 'a value');
  const bounds = [input('from', 'starts at', 'the start'), input('to', 'ends before', 'the end')];
  const range = el('span', {}, el('span.muted', {}, 'or from'), bounds[0], el('span.muted', {}, 'to before'), bounds[1]);
  const direction = el('span.rank', {title: descending ? 'descending' : 'ascending'}, descending ? '↓' : '↑');
  return {
    element: el('li', {}, el('strong', {}, name, direction), equal, range),
    update(isReached) {
      equal.disabled = !isReached;
      range.hidden = !isReached || equal.value !== '';
      for (const bound of bounds) bound.disabled = range.hidden;
      return isReached && equal.value !== '';
    },
  };
}

/**
 * A form that calls `onSearch` with the parameters `key`, `from` and `to`, or with null for the whole result. A result is in
 * the order of a key only among equal values of the keys before it, so those must be given first.
 */
export function searchForm(keys, onSearch) {
  const controls = keys.map(keyControls);
  const update = () => controls.reduce((isReached, control) => control.update(isReached), true);
  const search = () => {
    const given = new FormData(form);
    const lookup = Object.fromEntries(['key', 'from', 'to'].map((name) => [name, given.getAll(name).filter(Boolean)]));
    onSearch(Object.values(lookup).flat().length ? lookup : null);
  };
  const onsubmit = (event) => {
    event.preventDefault();
    search();
  };
  const clear = () => {
    form.reset();
    update();
    search();
  };
  const form = el('form.card.order.search', {role: 'search', oninput: update, onsubmit},
    el('h2', {}, 'Find'),
    el('ol.keys', {}, controls.map(({element}) => element)),
    el('div.actions', {}, el('button', {}, 'Search'), el('button.quiet', {type: 'button', onclick: clear}, 'Clear')));
  update();
  return form;
}
