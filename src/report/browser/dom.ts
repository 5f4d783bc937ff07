/** Builds and finds elements for the pages' scripts. */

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
