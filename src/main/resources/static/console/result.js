// A job's result or the matches of a search, a page at a time. /v1/preview splits each page into cells, so the browser parses nothing.

import {ANY_ORDER, call, jobPath, preview, SAMPLE_BYTES, target} from './api.js';
import {el, fill, problemBox, redraw} from './dom.js';
import {downloadLink} from './download.js';
import {grid} from './grid.js';
import {parseKey, splitKeys} from './keys.js';
import {searchForm} from './search.js';
import {count} from './units.js';
import {encodingWarning} from './warnings.js';

const PAGE = 50;

/** The body of a response, up to a little more than a preview takes. */
async function sample(response) {
  const reader = response.body.getReader();
  const chunks = [];
  for (let length = 0; length <= SAMPLE_BYTES;) {
    const {done, value} = await reader.read();
    if (done) break;
    chunks.push(value);
    length += value.length;
  }
  await reader.cancel();
  return new Blob(chunks);
}

/** The `by` under which a record is invalid if it was so for the job. */
function validatingKeys(job) {
  const keys = [job.parameters.shuffle ? null : job.order, job.unique].filter(Boolean).flatMap(splitKeys);
  return [...new Set(keys)].join(',') || ANY_ORDER;
}

export function resultPages(job, signal) {
  const path = `${jobPath(job.id)}/result`;
  const problem = problemBox();
  const content = el('div');
  const reading = {...job.dialect, invalid: 'last'};
  /** The parameters of the search, or null for the whole result. */
  let lookup = null;
  /** Null where it is not known in advance, as with `unique`. */
  let total;
  let latest = 0;

  async function show(offset) {
    const turn = ++latest;
    try {
      // The GET goes first, as only its error has a message.
      const text = await sample(await call('GET', target(path, {...lookup, offset, limit: PAGE}), {signal}));
      const records = total ?? (await call('HEAD', target(path, {...lookup}), {signal})).headers.get('Sortie-Records');
      // Invalid records come last. Unless all records are there, their position is unknown, so the keys must identify them.
      const needsKeys = job.invalidRecords > 0 && Number(records) !== job.inputRecords;
      const page = await preview(text, {...reading, by: needsKeys ? validatingKeys(job) : ANY_ORDER}, signal);
      if (turn !== latest) return;
      total = records;
      problem.clear();
      draw(offset, page);
    } catch (error) {
      if (turn === latest) problem.show(error);
    }
  }

  function search(wanted) {
    lookup = wanted;
    total = null;
    problem.clear();
    fill(content);
    show(0);
  }

  function draw(offset, page) {
    const decodeAs = (charset) => {
      reading.charset = charset;
      show(offset);
    };
    redraw(content,
      encodingWarning(page, reading.charset, decodeAs),
      el('div.card.flush', {id: 'result'},
        pager(offset, page),
        grid(page.fields, page.records, {first: offset + 1, lastValid: job.inputRecords - job.invalidRecords})));
  }

  function pager(offset, page) {
    const end = offset + page.records.length;
    const isLast = total ? end >= Number(total) : page.whole && page.records.length < PAGE;
    const button = (label, to, off) =>
      el('button', {id: `page-${label}`, ariaDisabled: off, onclick: () => off || show(Math.max(0, to))}, label);
    const goTo = ({target: input}) => input.value && input.reportValidity() && show(input.valueAsNumber - 1);
    const range = end > offset ? `${count(offset + 1)}–${count(end)}` : page.whole ? 'None' : 'A record too long to show';
    return el('div.spread.bar', {},
      el('h2', {}, lookup ? 'Matches' : 'Result', el('small', {role: 'status'}, range, total > 0 && ` of ${count(Number(total))}`)),
      el('div.actions', {},
        lookup && downloadLink(job, lookup, problem),
        el('input', {id: 'page-row', type: 'number', min: 1, max: total ?? '', placeholder: 'Go to row', ariaLabel: 'Go to row', onchange: goTo}),
        button('First', 0, offset === 0),
        button('Previous', offset - PAGE, offset === 0),
        button('Next', Math.max(end, offset + 1), isLast),
        total && button('Last', total - PAGE, isLast)));
  }

  show(0);
  return el('div', {}, !job.parameters.shuffle && searchForm(splitKeys(job.order).map(parseKey), search), problem.element, content);
}
