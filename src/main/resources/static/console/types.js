// The types of keys, such as `time(day-first)`, in the console's words.

export const TYPES = [
  'text', 'text:ignore-case', 'number', 'number(decimal-comma)', 'time', 'time(day-first)', 'time(month-first)', 'time(clock)',
  'time(month)', 'natural', 'semver', 'ip', 'size',
];

const WORDS = new Map([
  ['time', 'date or time'], ['natural', 'text with numbers'], ['semver', 'version'], ['ip', 'IP address'], ['size', 'size in bytes'],
  ['clock', 'time of day'], ['month', 'month name'], ['either-mark', 'decimal point or comma'], ['ignore-case', 'ignoring case'],
  ['nulls-first', 'empty values first'], ['nulls-last', 'empty values last'],
]);

/** Whether an argument of `time` is a pattern rather than a keyword. */
const TIME_PATTERN = /^time\((?!(?:clock|month|no-year)\)|(?:day|month|year)-first|from-\d)(.*)\)/;

/** The pattern in a type such as `time(dd/MM/yyyy)`, or undefined. */
export function timePattern(type) {
  return type.match(TIME_PATTERN)?.[1];
}

/** The parts of `time(HH:mm):desc` between its colons. */
export function modifiers(text) {
  return text.match(/(?:\(.*\)|[^:])+/g) ?? [];
}

function word(text) {
  const year = Number(text.match(/^from-(\d+)$/)?.[1]);
  return year ? `years ${year} to ${year + 99}` : WORDS.get(text) ?? text.replace(/(?<=[a-z])-(?=[a-z])/g, ' ');
}

/** A type with its modifiers, as in "date or time, month first, years 1950 to 2049". */
export function typeName(type) {
  return modifiers(type).flatMap((part) => {
    if (timePattern(part) !== undefined) return `date or time like ${timePattern(part)}`;
    return part.split(/[(,)]/).filter(Boolean).map(word);
  }).join(', ');
}
