// The keys of a sort: a list of {by, name, type, descending, grouped}. The leading keys that are `grouped` make up `unique`.

import {fieldName} from './grid.js';
import {modifiers} from './types.js';

/** The field at the start of a key: steps between dots, each plain or in single quotes. */
const FIELD = /^(?:'(?:[^']|'')*'|[^.:]*)(?:\.(?:'(?:[^']|'')*'|[^.:]*))*/;

/** One key of a list: its field, and then modifiers, whose arguments may hold commas and quoted brackets. */
const KEY = /(?!,|$)(?:'(?:[^']|'')*'|[^.:,]*)(?:\.(?:'(?:[^']|'')*'|[^.:,]*))*(?::[^:,(]*(?:\((?:[^')]|'[^']*')*\))?)*/g;

/** The keys of an order, as the service writes it. */
export function splitKeys(order) {
  return order?.match(KEY) ?? [];
}

export function keyOn(field) {
  return {by: field.by, name: fieldName(field), type: '', descending: false, grouped: false};
}

/** The `by`, `type` and `descending` of one key as the service writes it. */
export function parseKey(text) {
  const [by] = text.match(FIELD);
  const parts = modifiers(text.slice(by.length));
  return {by, type: parts.filter((part) => !['asc', 'desc', 'as-written'].includes(part)).join(':'), descending: parts.includes('desc')};
}

/** The value of `by`. A key on the whole record has an empty name, and so needs some modifier. */
export function byParameter(keys) {
  return keys.map((key) => `${key.by}${key.type && `:${key.type}`}${key.descending ? ':desc' : ''}` || ':asc').join(',');
}

/**
 * The value of `unique`. A key that is not among `ordering`, the keys of `by`, needs its type. A modifier is added where a
 * field's name would read as `true`, `false` or empty.
 */
export function uniqueParameter(keys, ordering) {
  return keys.filter((key) => key.grouped).map((key) => {
    if (key.type && !ordering.includes(key)) return `${key.by}:${key.type}`;
    return /^(true|false|)$/i.test(key.by) ? `${key.by}:asc` : key.by;
  }).join(',');
}

/** A click on a column adds it, a second reverses it, and a third removes it. */
export function pick(keys, field) {
  const key = keys.find((each) => each.by === field.by);
  if (!key) keys.push(keyOn(field));
  else if (!key.descending) key.descending = true;
  else keys.splice(keys.indexOf(key), 1);
}

/** Moves a field's key to a position, creating the key if needed, and returns it. */
export function moveKey(keys, field, position) {
  const index = keys.findIndex((key) => key.by === field.by);
  const key = index < 0 ? keyOn(field) : keys.splice(index, 1)[0];
  keys.splice(position, 0, key);
  return key;
}

/**
 * Maps the keys from the fields `before` to the fields `after`, when other options have changed how the file is read. A
 * key follows its field by name, or by position if the number of fields is the same. Otherwise it is dropped.
 */
export function carriedOver(keys, before, after) {
  return keys.flatMap((key) => {
    const position = before.findIndex((field) => field.by === key.by);
    if (position < 0 || after.some((field) => field.by === key.by)) return key;
    return before.length === after.length ? {...key, by: after[position].by, name: fieldName(after[position])} : [];
  });
}
