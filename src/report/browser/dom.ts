/** Builds and finds elements for the pages' scripts, and reads and writes the page's address. */

/** Strings that are given here become text, never markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const created = Object.assign(document.createElement(tag), properties);
  created.append(...children);
  return created;
}

export function byId(id: string): HTMLElement {
  return document.getElementById(id) as HTMLElement;
}

/** Keeps a page's view in its address, so that a reload or a link opens the same one. */
export function viewInAddress(): URLSearchParams {
  return new URLSearchParams(location.hash.slice(1));
}

/** This replaces the history's entry, so that Back still leaves the page. In a notebook's frame, a relative address would be the notebook's. */
export function keepInAddress(view: Record<string, string>): void {
  history.replaceState(null, '', new URL(`#${new URLSearchParams(view)}`, location.href));
}
