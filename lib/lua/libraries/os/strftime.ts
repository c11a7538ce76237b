// C's strftime in the "C" locale.
import { type LuaString, spend } from '../../index';
import { StringBuilder } from '../string-builder';
import { type CivilTime, civilTime, DAY, offsetAt } from './calendar';

interface Moment extends CivilTime {
  readonly seconds: number;
  readonly utc: boolean;
}

const WEEKDAYS = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ');
const MONTHS = 'January February March April May June July August September October November December'.split(
  ' ',
);
/** A zone's abbreviation is known only to the locales of its own region. */
const ZONE_LOCALES = ['en-US', 'en-GB', 'en-AU', 'en-NZ', 'en-CA', 'en-IN', 'en-ZA', 'en-HK', 'ja-JP'];

const two = (value: number, fill: string = '0'): string => String(value).padStart(2, fill);
const weekday = (time: Moment): string => WEEKDAYS[time.wday - 1] as string;
const month = (time: Moment): string => MONTHS[time.month - 1] as string;
const daysSinceMonday = (time: Moment): number => (time.wday + 5) % 7;
const withinCentury = (year: number): string => two(((year % 100) + 100) % 100);

/** An ISO week has the year, and its number in that year, of its Thursday. */
function thursday(time: Moment): CivilTime {
  const offset = time.utc ? 0 : offsetAt(time.seconds);
  return civilTime(time.seconds + offset + (3 - daysSinceMonday(time)) * DAY, true);
}

function zoneOffset(time: Moment): string {
  const offset = time.utc ? 0 : offsetAt(time.seconds);
  const minutes = Math.floor(Math.abs(offset) / 60);
  return (offset < 0 ? '-' : '+') + two(Math.floor(minutes / 60)) + two(minutes % 60);
}

function zoneName(time: Moment): string {
  if (time.utc) return 'GMT';
  for (const locale of ZONE_LOCALES) {
    spend(1000);
    const parts = new Intl.DateTimeFormat(locale, { timeZoneName: 'short' }).formatToParts(
      time.seconds * 1000,
    );
    const name = parts.find(({ type }) => type === 'timeZoneName')?.value ?? '';
    if (/^[A-Z]+$/.test(name)) return name;
  }
  return zoneOffset(time).replace(/00$/, '');
}

/** Each conversion is computed, or is short for another format. */
const CONVERSIONS: Readonly<Record<string, string | ((time: Moment) => string | number)>> = {
  a: (time) => weekday(time).slice(0, 3),
  A: weekday,
  b: (time) => month(time).slice(0, 3),
  B: month,
  c: '%a %b %e %T %Y',
  C: (time) => Math.floor(time.year / 100),
  d: (time) => two(time.day),
  D: '%m/%d/%y',
  e: (time) => two(time.day, ' '),
  F: '%Y-%m-%d',
  g: (time) => withinCentury(thursday(time).year),
  G: (time) => thursday(time).year,
  h: '%b',
  H: (time) => two(time.hour),
  I: (time) => two(time.hour % 12 || 12),
  j: (time) => String(time.yday).padStart(3, '0'),
  m: (time) => two(time.month),
  M: (time) => two(time.min),
  n: '\n',
  p: (time) => (time.hour < 12 ? 'AM' : 'PM'),
  r: '%I:%M:%S %p',
  R: '%H:%M',
  S: (time) => two(time.sec),
  t: '\t',
  T: '%H:%M:%S',
  u: (time) => daysSinceMonday(time) + 1,
  U: (time) => two(Math.floor((time.yday + 7 - time.wday) / 7)),
  V: (time) => two(Math.ceil(thursday(time).yday / 7)),
  w: (time) => time.wday - 1,
  W: (time) => two(Math.floor((time.yday + 6 - daysSinceMonday(time)) / 7)),
  x: '%D',
  X: '%T',
  y: (time) => withinCentury(time.year),
  Y: (time) => time.year,
  z: zoneOffset,
  Z: zoneName,
  '%': () => '%',
};

/** `E` and `O` ask for a locale's other forms, of which this one has none. */
const MODIFIED = /^(E[cCxXyY]|O[deHImMSuUVwWy])/;

function expand(format: LuaString, time: Moment, refuse: (rest: LuaString) => never): LuaString {
  const result = new StringBuilder();
  let done = 0;
  for (let mark = format.indexOf('%'); mark >= 0; mark = format.indexOf('%', done)) {
    spend(8);
    result.add(format.slice(done, mark));
    done = mark + (MODIFIED.test(format.slice(mark + 1, mark + 3)) ? 3 : 2);
    const conversion = CONVERSIONS[format.charAt(done - 1)] ?? refuse(format.slice(mark));
    result.add(typeof conversion === 'string' ? expand(conversion, time, refuse) : String(conversion(time)));
  }
  result.add(format.slice(done));
  return result.finish();
}

/** @param refuse Called with the format from an unknown conversion on. */
export function strftime(
  format: LuaString,
  seconds: number,
  utc: boolean,
  refuse: (rest: LuaString) => never,
): LuaString {
  return expand(format, Object.assign(civilTime(seconds, utc), { seconds, utc }), refuse);
}
