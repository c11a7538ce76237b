const OPENING_FENCE = /^(\s*)(`{3,}|~{3,})([^\S\n]{0,9}[\w.+-]{0,20}[^\S\n]{0,80}(?=\n)|lua\b)?/i;

/**
 * The Lua in what was sent: without a byte order mark, a `#!` line, or a Markdown fence or code span
 * around the whole. No Lua starts with any of these, so no meaning can change. Lines keep their numbers.
 */
export function unwrapScript(sent: string): string {
  const code = sent.replace(/^\uFEFF/, '').replace(/^#!.*/, '');
  const trimmed = code.trimEnd();
  const [opening, indent = '', fence] = OPENING_FENCE.exec(trimmed) ?? [];
  if (opening !== undefined && fence !== undefined) {
    const body = trimmed.slice(opening.length);
    // Without its closing fence the script may have been cut off, and half a script must not run.
    return body.endsWith(fence) ? indent + body.slice(0, -fence.length) : code;
  }
  return /^\s*`([^`]+)`$/.exec(trimmed)?.[1] ?? code;
}
