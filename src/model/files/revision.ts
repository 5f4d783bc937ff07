/**
 * A folder's revision has two hashes: that of its main files, and after a dot a short one of the settings beside them.
 * Release 0.2.0 and those before it recorded only the first.
 */

export function withSettingsHash(revision: string, hash: string): string {
  return `${revision}.${hash.slice(0, 12)}`;
}

/** Shortens every revision in a text to its first hash. */
export function withoutSettingsHash(text: string): string {
  return text.replace(/(sha256:[0-9a-f]{64})\.[0-9a-f]{12}/g, '$1');
}

/** A revision that was recorded with one hash is compared by that one. */
export function isSameRevision(recorded: string, found: string): boolean {
  return recorded === found || recorded === withoutSettingsHash(found);
}
