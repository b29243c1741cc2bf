// A job's result, a page at a time. /v1/preview splits each page into cells, so the browser parses nothing.

import {ANY_ORDER, call, jobPath, preview, SAMPLE_BYTES, target} from './api.js';
import {el, problemBox, redraw} from './dom.js';
import {grid} from './grid.js';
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

export function resultPages(job, signal) {
  const path = `${jobPath(job.id)}/result`;
  const problem = problemBox();
  const content = el('div');
  const reading = {...job.dialect, invalid: 'last'};
  /** Null where it is not known in advance, as with `unique`. */
  let total;
  let latest = 0;

  async function show(offset) {
    const turn = ++latest;
    try {
      total ??= (await call('HEAD', path, {signal})).headers.get('Sortie-Records');
      const text = await sample(await call('GET', target(path, {offset, limit: PAGE}), {signal}));
      // Invalid records come last. With `limit` or `unique` their position is unknown, so the keys must identify them.
      const needsKeys = job.invalidRecords > 0 && Number(total) !== job.inputRecords;
      const page = await preview(text, {...reading, by: needsKeys ? job.order : ANY_ORDER}, signal);
      if (turn !== latest) return;
      problem.clear();
      draw(offset, page);
    } catch (error) {
      problem.show(error);
    }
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
      el('h2', {}, 'Result', el('small', {role: 'status'}, range, total && ` of ${count(Number(total))}`)),
      el('div.actions', {},
        el('input', {id: 'page-row', type: 'number', min: 1, max: total ?? '', placeholder: 'Go to row', ariaLabel: 'Go to row', onchange: goTo}),
        button('First', 0, offset === 0),
        button('Previous', offset - PAGE, offset === 0),
        button('Next', Math.max(end, offset + 1), isLast),
        total && button('Last', total - PAGE, isLast)));
  }

  show(0);
  return el('div', {}, problem.element, content);
}
