/** Vega numbers its gradients and clips from 0 in every process, so two figures on one page could take each other's. */
export function withOwnIds(svg: string, name: string): string {
  const ids = new Map<string, string>();
  const renamed = (id: string): string => ids.get(id) ?? (ids.set(id, `${name}-${ids.size}`).get(id) as string);
  // Only tags are changed, since a user's text could look like an id.
  return svg.replace(/<[^>]+>/g, (tag) => tag.replace(/(?<= id="|"url\(#)(?:gradient_|clip)\d+/g, renamed));
}
