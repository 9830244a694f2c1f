// Describes elements as plain objects, and changes the page only where it differs from the description.

/** @typedef {{tag: string, props: Record<string, any>, children: (VNode|string)[]}} VNode */

/** @type {WeakMap<Node, {key: string, props: Record<string, any>}>} */
const known = new WeakMap();

/**
 * `props` are attributes, `on…` handlers, `value`, `checked`, a `key` that names the element among its
 * siblings, and `ref`, which is handed an element whose inside it manages. Strings become text, never markup.
 * @param {string} tag @param {Record<string, any>} props @param {...any} children @returns {VNode}
 */
export function h(tag, props, ...children) {
  return { tag, props, children: children.flat(4).filter((child) => child) };
}

/** @param {any} element @param {VNode} node @param {Record<string, any>} old */
function update(element, { props, children }, old) {
  for (const name of new Set([...Object.keys(old), ...Object.keys(props)])) {
    const value = props[name];
    if (value === old[name] || ["key", "ref", "value", "checked"].includes(name)) continue;
    if (name.startsWith("on")) element[name] = value ?? null;
    else if (value === undefined || value === null || value === false) element.removeAttribute(name);
    else element.setAttribute(name, value === true ? "" : value);
  }
  if (!props.ref || children.length) patch(element, children);
  props.ref?.(element);
  if ("checked" in props) element.checked = props.checked;
  if ("value" in props && !element.typing && element.value !== String(props.value)) element.value = props.value;
}

/**
 * Elements that stay are never moved past one that goes, so a drag or the focus survives any redraw.
 * @param {Element} parent @param {(VNode|string)[]} nodes
 */
export function patch(parent, nodes) {
  const counts = new Map();
  const keys = nodes.map((node) => {
    const name = typeof node === "string" ? "#" : `${node.tag}:${node.props.key ?? ""}`;
    counts.set(name, (counts.get(name) ?? 0) + 1);
    return `${name}:${counts.get(name)}`;
  });
  const wanted = new Set(keys);
  const present = new Map();
  for (const child of [...parent.childNodes]) {
    const key = known.get(child)?.key;
    if (key && wanted.has(key)) present.set(key, child);
    else child.remove();
  }
  nodes.forEach((node, index) => {
    const isText = typeof node === "string";
    const child = present.get(keys[index]) ?? (isText ? new Text() : document.createElement(node.tag));
    if (parent.childNodes[index] !== child) parent.insertBefore(child, parent.childNodes[index] ?? null);
    if (!isText) update(child, node, known.get(child)?.props ?? {});
    else if (child.data !== node) child.data = node;
    known.set(child, { key: keys[index], props: isText ? {} : node.props });
  });
}
