// Builds elements. Strings become text nodes, so nothing that a user supplies is ever parsed as HTML.

/** The event handlers that `redraw` carries over. */
const HANDLERS = ['onclick', 'onchange', 'onsubmit'];

/** An element such as `el('p.muted', {title}, 'text', child)`. Children that are null or false are left out. */
export function el(name, properties = {}, ...children) {
  const [tag, ...classes] = name.split('.');
  const element = document.createElement(tag);
  element.classList.add(...classes);
  fill(element, ...children);
  return Object.assign(element, properties);
}

export function fill(element, ...children) {
  element.replaceChildren(...present(children));
}

function present(children) {
  return children.flat(Infinity).filter((child) => child != null && child !== false);
}

/**
 * As `fill`, but it updates the elements that are there, matched by tag, id and order. Replacing them would lose the focus,
 * the scroll position, typed text, an open menu, and a click whose button is still down.
 */
export function redraw(element, ...children) {
  const unmatched = [...element.childNodes];
  const nodes = present(children).map((child) => {
    const wanted = child instanceof Node ? child : new Text(child);
    const index = unmatched.findIndex((node) => node.nodeName === wanted.nodeName && node.id === wanted.id);
    return index < 0 ? wanted : update(unmatched.splice(index, 1)[0], wanted);
  });
  for (const node of unmatched) node.remove();
  nodes.forEach((node, index) => {
    const occupant = element.childNodes[index] ?? null;
    if (occupant !== node) element.insertBefore(node, occupant);
  });
}

function update(node, wanted) {
  if (node instanceof Text) {
    if (node.data !== wanted.data) node.data = wanted.data;
    return node;
  }
  // An input keeps what was typed until it is given another defaultValue.
  const setsValue = node instanceof HTMLSelectElement || node.defaultValue !== wanted.defaultValue;
  const {value} = wanted;
  for (const name of node.getAttributeNames()) if (!wanted.hasAttribute(name)) node.removeAttribute(name);
  for (const each of wanted.attributes) if (node.getAttribute(each.name) !== each.value) node.setAttribute(each.name, each.value);
  for (const handler of HANDLERS) node[handler] = wanted[handler];
  redraw(node, [...wanted.childNodes]);
  if (setsValue && node.value !== value) node.value = value;
  return node;
}

/** A menu of `[value, label]` pairs. */
export function select(choices, value, properties) {
  return el('select', {...properties, value}, choices.map(([each, label]) => el('option', {value: each}, label)));
}

/** A message with buttons, which are `[label, onclick]` pairs. `kind` is `problem`, `warning` or `notice`. */
export function message(kind, text, buttons = []) {
  return el(`div.message.${kind}`, {role: kind === 'notice' ? 'status' : 'alert'},
    el('p', {}, text),
    buttons.length > 0 && el('div.actions', {}, buttons.map(([label, onclick]) => el('button', {onclick}, label))));
}

/** An element that shows an error. */
export function problemBox() {
  const element = el('div');
  return {
    element,
    show(error) {
      if (error.name !== 'AbortError') redraw(element, message('problem', error.message));
    },
    clear() {
      fill(element);
    },
  };
}

/** A bar with its caption. */
export function gauge(label, value, max, caption) {
  return el('div.gauge', {},
    el('div.spread', {}, el('span', {}, label), el('span.muted', {}, caption)),
    el('progress', {max: max || 1, value, ariaLabel: label}));
}
