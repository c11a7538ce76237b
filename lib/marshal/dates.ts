/** Whether text starts with a day that no calendar has, such as 30 February, which `Date` would roll over. */
export function namesImpossibleDay(text: string): boolean {
  const match = /^(\d{4}|[+-]\d{6})-(\d\d)-(\d\d)/.exec(text);
  if (match === null) return false;
  const month = Number(match[2]) - 1;
  const date = new Date(0);
  date.setUTCFullYear(Number(match[1]), month, Number(match[3]));
  return date.getUTCMonth() !== month;
}
