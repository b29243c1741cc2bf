// Builds elements. Strings become text nodes, so nothing that a user supplies is ever parsed as HTML.

/** An element such as `el('p.muted', {title}, 'text', child)`. Children that are null or false are left out. */
export function el(name, properties = {}, ...children) {
  const [tag, ...classes] = name.split('.');
  const element = document.createElement(tag);
  element.classList.add(...classes);
  fill(element, ...children);
  return Object.assign(element, properties);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat().filter((child) => child != null && child !== false));
}

/** Runs a redrawing, and gives the focus back to the control that has the id of the one that had it. */
export function keepingFocus(redraw) {
  const id = document.activeElement?.id;
  redraw();
  if (id) document.getElementById(id)?.focus({preventScroll: true});
}

/** A menu of `[value, label]` pairs. */
export function select(choices, value, properties) {
  return el('select', {...properties, value}, choices.map(([each, label]) => el('option', {value: each}, label)));
}

/** A place for an error. */
export function problemBox() {
  const element = el('p.problem', {role: 'alert', hidden: true});
  return {
    element,
    show(error) {
      if (error.name === 'AbortError') return;
      element.textContent = error.message;
      element.hidden = false;
    },
    clear() {
      element.hidden = true;
    },
  };
}

/** A bar with its caption. */
export function gauge(label, value, max, caption) {
  return el('div.gauge', {},
    el('div.spread', {}, el('span', {}, label), el('span.muted', {}, caption)),
    el('progress', {max: max || 1, value, ariaLabel: label}));
}
