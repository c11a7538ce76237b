/** The spelling of an IANA zone that `TZ` understands, or undefined if there is no such zone. */
export function canonicalTimeZone(timeZone: string): string | undefined {
  // The first use of Intl takes tens of milliseconds, which the default zone need not pay.
  if (timeZone === 'UTC') return timeZone;
  try {
    const zone = new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone;
    // Newer versions of Intl accept an offset such as +05:00, which TZ would silently take for UTC.
    return /^[+-]/.test(zone) ? undefined : zone;
  } catch {
    return undefined;
  }
}
