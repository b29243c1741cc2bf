// A job's result, a page at a time. The service cuts each page into cells, so the page parses nothing.

import {call, jobPath, OPENING, preview, target} from './api.js';
import {el, fill, keepingFocus, problemBox} from './dom.js';
import {grid} from './grid.js';
import {count} from './units.js';

const PAGE = 50;

/** A job does not tell its delimiter and quoting, so those of this tab's own jobs are kept. */
export function rememberDialect(id, {delimiter, quote}) {
  sessionStorage.setItem(`sortie-dialect-${id}`, JSON.stringify({delimiter, quote}));
}

/** The body of a response, up to a little more than a preview takes. */
async function opening(response) {
  const reader = response.body.getReader();
  const chunks = [];
  for (let length = 0; length <= OPENING;) {
    const {done, value} = await reader.read();
    if (done) break;
    chunks.push(value);
    length += value.length;
  }
  await reader.cancel();
  return new Blob(chunks);
}

/** The parameters under which a page is read as its job was. The keys lead to the header under any title rows. */
async function readingOf(job, path, signal) {
  if (job.format.endsWith('json')) return {format: 'ndjson', by: ':text', invalid: 'last'};
  const header = await (await call('GET', target(path, {limit: 0}), {signal})).text() !== '';
  const dialect = JSON.parse(sessionStorage.getItem(`sortie-dialect-${job.id}`));
  return {format: job.format, header, by: header && job.format !== 'text' ? job.order : '', invalid: 'last', ...dialect};
}

export function resultPages(job, signal) {
  const path = `${jobPath(job.id)}/result`;
  const problem = problemBox();
  const card = el('div.card.flush');
  let reading;
  /** Null where only a merge would tell. */
  let total;
  let latest = 0;

  async function show(offset) {
    const turn = ++latest;
    try {
      reading ??= await readingOf(job, path, signal);
      total ??= (await call('HEAD', path, {signal})).headers.get('Sortie-Records');
      const text = await opening(await call('GET', target(path, {offset, limit: PAGE}), {signal}));
      const page = await preview(text, reading, signal);
      if (turn !== latest) return;
      problem.clear();
      keepingFocus(() => fill(card, pager(offset, page), grid(page.fields, page.records, {first: offset + 1})));
    } catch (error) {
      problem.show(error);
    }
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
  return el('div', {}, problem.element, card);
}
