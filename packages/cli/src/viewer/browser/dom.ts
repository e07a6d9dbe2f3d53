/** A string is always text. Nothing in the viewer parses markup. */
export type Content = Node | string;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...content: Content[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  if (className !== "") made.className = className;
  made.append(...content);
  return made;
}

export function svg<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string>,
  ...content: Content[]
): SVGElementTagNameMap[Tag] {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...content);
  return made;
}

export function button(className: string, onClick: () => void, ...content: Content[]): HTMLButtonElement {
  const made = element("button", className, ...content);
  made.addEventListener("click", onClick);
  return made;
}

/** A name that can wrap between its words. */
export function breakable(name: string): HTMLElement {
  return element("span", "name", ...name.split(/(?<=[._/])/).flatMap((part) => [part, element("wbr", "")]));
}

/** Names an element for screen readers, and in a tooltip. */
export function named<Made extends HTMLElement>(name: string, made: Made): Made {
  made.setAttribute("aria-label", name);
  made.title = name;
  return made;
}

/** A small button that shows only a symbol. */
export function tool(name: string, symbol: string, onClick: () => void): HTMLButtonElement {
  return named(name, button("tool", onClick, symbol));
}
