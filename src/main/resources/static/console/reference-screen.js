// The API reference: Swagger UI on /openapi.yaml. It is large, so it is loaded on the first visit.

import {el, fill, message} from './dom.js';

const LIBRARY = '/webjars/swagger-ui';
let screen;

export function referenceScreen() {
  if (!screen) {
    screen = el('section.card.reference', {}, el('p.empty', {}, 'Loading…'));
    document.head.append(
      el('link', {rel: 'stylesheet', href: `${LIBRARY}/swagger-ui.css`}),
      el('script', {
        src: `${LIBRARY}/swagger-ui-bundle.js`,
        onload: () => window.SwaggerUIBundle({url: '/openapi.yaml', domNode: screen, supportedSubmitMethods: [], validatorUrl: null}),
        onerror: () => fill(screen, message('problem', 'The reference could not be loaded. Reload the page.')),
      }));
  }
  return screen;
}
