// Describes elements as plain objects, and changes the page only where it differs from the description.

/** @typedef {{tag: string, props: Record<string, any>, children: (VNode|string)[]}} VNode */

/** @typedef {{node: VNode | string, child: any}} Placed a description, and what stands for it in the page */

/** @type {WeakMap<Element, Placed[]>} */
const placed = new WeakMap();
const NOT_ATTRIBUTES = new Set(["key", "ref", "value", "checked"]);

/** @param {any[]} items @param {any[]} into */
function flatten(items, into) {
  for (const item of items) {
    if (Array.isArray(item)) flatten(item, into);
    else if (item) into.push(item);
  }
  return into;
}

/**
 * `props` are attributes, `on…` handlers, `value`, `checked`, a `key` that names the element among its
 * siblings, and `ref`, which is handed an element whose inside it manages. Strings become text, never markup.
 * @param {string} tag @param {Record<string, any>} props @param {...any} children @returns {VNode}
 */
export function h(tag, props, ...children) {
  return { tag, props, children: flatten(children, []) };
}

/** @param {any} element @param {string} name @param {any} value */
function setProp(element, name, value) {
  if (NOT_ATTRIBUTES.has(name)) return;
  if (name.startsWith("on")) element[name] = value ?? null;
  else if (value === undefined || value === null || value === false) element.removeAttribute(name);
  else element.setAttribute(name, value === true ? "" : value);
}

/** @param {any} element @param {VNode} node @param {Record<string, any>} old */
function update(element, { props, children }, old) {
  for (const name in old) if (!(name in props)) setProp(element, name, null);
  for (const name in props) if (props[name] !== old[name]) setProp(element, name, props[name]);
  patch(element, children);
  props.ref?.(element);
  if ("checked" in props) element.checked = props.checked;
  if ("value" in props && !element.typing && element.value !== String(props.value)) element.value = props.value;
}

/** @param {any} a @param {any} b */
const alike = (a, b) => a.tag === b.tag && a.props?.key === b.props?.key;

/**
 * Elements that stay are never moved past one that goes, so a drag or the focus survives.
 * @param {Element} parent @param {Placed[]} old @param {(VNode|string)[]} nodes @returns {Placed[]}
 */
function rearrange(parent, old, nodes) {
  const spare = [...old];
  const kept = nodes.map((node) => {
    const index = spare.findIndex((other) => alike(other.node, node));
    if (index >= 0) return spare.splice(index, 1)[0];
    if (typeof node === "string") return { node: "", child: new Text() };
    return { node: h(node.tag, {}), child: document.createElement(node.tag) };
  });
  for (const { child } of spare) child.remove();
  let next = parent.firstChild;
  for (const { child } of kept) {
    if (child === next) next = child.nextSibling;
    else parent.insertBefore(child, next);
  }
  placed.set(parent, kept);
  return kept;
}

/** @param {Element} parent @param {(VNode|string)[]} nodes */
export function patch(parent, nodes) {
  const old = placed.get(parent) ?? [];
  const sameShape = old.length === nodes.length && nodes.every((node, i) => alike(node, old[i].node));
  (sameShape ? old : rearrange(parent, old, nodes)).forEach((place, i) => {
    const node = nodes[i];
    if (typeof node !== "string") update(place.child, node, /** @type {VNode} */ (place.node).props);
    else if (node !== place.node) place.child.data = node;
    place.node = node;
  });
}
