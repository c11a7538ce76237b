const ISO_DATE =
  /^((?:\d{4}|[+-]\d{6})-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?) ?(?:(Z)|([+-]\d\d)(?::?(\d\d))?)?)?$/i;

/** `Date` alone would read "May 3", roll 30 February over, and put a time without a zone in the server's. */
export function parseIsoDate(text: string): Date | undefined {
  const match = ISO_DATE.exec(text);
  if (match === null || namesImpossibleDay(text) || lacksZone(match)) return undefined;
  const [, day, time, , hours, minutes = '00'] = match;
  const zone = hours === undefined ? 'Z' : `${hours}:${minutes}`;
  const date = new Date(`${day}T${time?.replace(',', '.') ?? '00:00'}${zone}`);
  return Number.isNaN(date.getTime()) ? undefined : date;
}

/** What is wrong with a refused value that looks like an ISO 8601 date. Every source gives this same hint. */
export function dateHint(value: unknown): string | undefined {
  const match = typeof value === 'string' ? ISO_DATE.exec(value) : null;
  if (match === null) return undefined;
  if (namesImpossibleDay(match.input)) return 'there is no such day';
  if (lacksZone(match)) return 'the time has no zone: add Z for UTC, or an offset such as +02:00';
  return parseIsoDate(match.input) === undefined ? 'there is no such time' : undefined;
}

function lacksZone([, , time, utc, hours]: RegExpExecArray): boolean {
  return time !== undefined && utc === undefined && hours === undefined;
}

/** Whether text starts with a day that no calendar has, such as 30 February, which `Date` would roll over. */
export function namesImpossibleDay(text: string): boolean {
  const match = /^(\d{4}|[+-]\d{6})-(\d\d)-(\d\d)/.exec(text);
  if (match === null) return false;
  const month = Number(match[2]) - 1;
  const date = new Date(0);
  date.setUTCFullYear(Number(match[1]), month, Number(match[3]));
  return date.getUTCMonth() !== month;
}
