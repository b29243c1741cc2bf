// Warnings about a file that sorted successfully.

import {message} from './dom.js';
import {count} from './units.js';

/** For a preview or a job that has invalid records. `invalid` is the value of that parameter. */
export function invalidWarning({invalidRecords, inputRecords}, invalid) {
  if (!invalidRecords) return null;
  return invalidRecords === inputRecords
    ? message('problem', `Nothing is sorted: ${count(invalidRecords)} of ${count(inputRecords, 'record')} cannot be read. `
      + 'Check the format and the type of each key.')
    : message('warning', `${count(invalidRecords)} of ${count(inputRecords, 'record')} cannot be read. `
      + (invalid?.toLowerCase() === 'drop' ? 'Invalid records are left out.' : 'Invalid records go last, unsorted.'));
}

/** For a preview with U+FFFD, which stands for bytes that are not text in `charset`. `onChoose` takes another charset. */
export function encodingWarning({fields, records, sorted}, charset, onChoose) {
  if (charset || !JSON.stringify([fields, records, sorted]).includes('\uFFFD')) return null;
  return message('warning', 'Some characters show as \uFFFD, so the file may not be UTF-8. Sorting keeps its bytes as they are.',
    [['Read as Windows-1252 (Excel)', () => onChoose('windows-1252')]]);
}
