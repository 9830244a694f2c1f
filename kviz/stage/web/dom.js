// Describes elements as plain objects, and changes the page only where it differs from the description.

/** @import { Child, InputBox, Props, VNode } from "./types.js" */
/**
 * A description, and what stands for it in the page.
 * @typedef {{description: VNode | string, child: HTMLElement | Text}} Mounted
 */

/** @type {WeakMap<Element, Mounted[]>} */
const mountedIn = new WeakMap();
const SVG_TAGS = new Set(["svg", "path"]);
const NOT_ATTRIBUTES = new Set(["key", "ref", "value", "checked"]);

/**
 * @param {Child[]} items
 * @param {(VNode | string)[]} into
 */
function flatten(items, into) {
  for (const item of items) {
    if (Array.isArray(item)) flatten(item, into);
    else if (item) into.push(item);
  }
  return into;
}

/**
 * Describes an HTML element, as `h` does in Preact and Vue. Strings become text, never markup.
 * @param {string} tag
 * @param {Props} props
 * @param {...Child} children
 * @returns {VNode}
 */
export function h(tag, props, ...children) {
  return { tag, props, children: flatten(children, []) };
}

/**
 * A class attribute from the names that apply.
 * @param {...(string | false | undefined)} names
 */
export const classes = (...names) => names.filter(Boolean).join(" ");

/**
 * @param {HTMLElement} element
 * @param {string} name
 * @param {unknown} value
 */
function setProp(element, name, value) {
  if (NOT_ATTRIBUTES.has(name)) return;
  if (name.startsWith("on")) Reflect.set(element, name, value ?? null);
  else if (value === undefined || value === null || value === false) element.removeAttribute(name);
  else element.setAttribute(name, value === true ? "" : String(value));
}

/**
 * @param {HTMLElement} element
 * @param {VNode} description
 * @param {Props} oldProps
 */
function update(element, { props, children }, oldProps) {
  for (const name in oldProps) {
    if (!(name in props)) setProp(element, name, null);
  }
  for (const name in props) {
    if (props[name] !== oldProps[name]) setProp(element, name, props[name]);
  }
  updateChildren(element, children);
  props.ref?.(element);
  const input = /** @type {InputBox} */ (element);
  if ("checked" in props) input.checked = Boolean(props.checked);
  if ("value" in props && !input.typing && input.value !== String(props.value)) {
    input.value = String(props.value);
  }
}

/**
 * Whether what stands for one description can be reused for the other.
 * @param {VNode | string} a
 * @param {VNode | string} b
 */
function alike(a, b) {
  if (typeof a === "string" || typeof b === "string") return typeof a === typeof b;
  return a.tag === b.tag && a.props.key === b.props.key;
}

/** @param {string} tag */
function newElement(tag) {
  const namespace = `http://www.w3.org/${SVG_TAGS.has(tag) ? "2000/svg" : "1999/xhtml"}`;
  return /** @type {HTMLElement} */ (document.createElementNS(namespace, tag));
}

/**
 * Elements that stay are never moved past one that goes, so a drag or the focus survives.
 * @param {Element} parent
 * @param {Mounted[]} old
 * @param {(VNode | string)[]} descriptions
 * @returns {Mounted[]}
 */
function rearrange(parent, old, descriptions) {
  const spare = [...old];
  const mounted = descriptions.map((description) => {
    const index = spare.findIndex((other) => alike(other.description, description));
    if (index >= 0) return spare.splice(index, 1)[0];
    if (typeof description === "string") return { description: "", child: new Text() };
    return { description: h(description.tag, {}), child: newElement(description.tag) };
  });
  for (const { child } of spare) child.remove();
  let next = parent.firstChild;
  for (const { child } of mounted) {
    if (child === next) next = child.nextSibling;
    else parent.insertBefore(child, next);
  }
  mountedIn.set(parent, mounted);
  return mounted;
}

/**
 * Makes the inside of `parent` match the descriptions.
 * @param {Element} parent
 * @param {(VNode | string)[]} descriptions
 */
export function updateChildren(parent, descriptions) {
  const old = mountedIn.get(parent) ?? [];
  const sameShape =
    old.length === descriptions.length && descriptions.every((one, i) => alike(one, old[i].description));
  const mounted = sameShape ? old : rearrange(parent, old, descriptions);
  mounted.forEach((entry, i) => {
    const description = descriptions[i];
    if (typeof description !== "string") {
      const before = /** @type {VNode} */ (entry.description);
      update(/** @type {HTMLElement} */ (entry.child), description, before.props);
    } else if (description !== entry.description) {
      entry.child.nodeValue = description;
    }
    entry.description = description;
  });
}
