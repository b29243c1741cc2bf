// The caller's jobs, newest first.

import {get, poll, target} from './api.js';
import {el, problemBox, redraw, select} from './dom.js';
import {jobLink, jobOrder, jobState} from './job-screen.js';
import {count, moment, size} from './units.js';

const STATES = ['receiving', 'queued', 'sorting', 'writing', 'succeeded', 'failed'];

function row(job) {
  return el('tr', {id: `job-${job.id}`},
    el('td', {}, jobLink(job)),
    el('td', {}, jobState(job)),
    el('td', {}, el('code', {}, jobOrder(job))),
    el('td', {}, count(job.inputRecords)),
    el('td', {}, size(job.inputBytes)),
    el('td', {}, moment(job.createdAt)));
}

function table(jobs) {
  const headings = ['Job', 'State', 'Order', 'Records', 'Size', 'Created'];
  return el('div.grid.tall', {}, el('table', {},
    el('thead', {}, el('tr', {}, headings.map((heading) => el('th', {scope: 'col'}, heading)))),
    el('tbody', {}, jobs.map(row))));
}

export function jobsScreen(signal) {
  const problem = problemBox();
  const card = el('div.card.flush');
  let after = null;
  let state = null;

  async function load() {
    const page = await get(target('/v1/jobs', {after, state}), signal);
    const turn = (label, cursor) => el('button', {
      onclick() {
        after = cursor;
        load().catch(problem.show);
      },
    }, label);
    redraw(card,
      page.jobs.length ? table(page.jobs) : el('p.empty', {}, 'No jobs here. ', el('a', {href: '#/sort'}, 'Sort a file')),
      (after || page.next) && el('div.actions.bar', {}, after && turn('Newest', null), page.next && turn('Older', page.next)));
  }

  const filter = select([['', 'All states'], ...STATES.map((each) => [each, each])], '', {
    ariaLabel: 'State',
    onchange() {
      state = filter.value || null;
      after = null;
      load().catch(problem.show);
    },
  });

  poll(load, problem, signal);
  return el('section', {}, el('div.spread.title', {}, el('h1', {}, 'Jobs'), filter), problem.element, card);
}
