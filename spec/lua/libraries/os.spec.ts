import { useLua } from '../lua';

describe('dates in UTC', () => {
  useLua().gives([
    [
      'return os.date("%c|%x|%r|%e|%j|%z|%Z|%Ey|%%", 1709210096), os.date("!%Z", 0)',
      'Thu Feb 29 12:34:56 2024|02/29/24|12:34:56 PM|29|060|+0000|UTC|24|% GMT',
    ],
    [
      'return os.date("%G-%V %g %U %W", 1609459200), os.date("%F %T", -1)',
      '2020-53 20 00 00 1969-12-31 23:59:59',
    ],
    [
      'local t = { year = 2023, month = 14, day = 30, min = -1 } return os.time(t), t.year, t.month, t.day, t.hour, t.yday, t.isdst',
      '1709294340 2024 3 1 11 61 false',
    ],
    ['return os.time({ year = 50, month = 1, day = 1 }), os.date("%Y", 1e12)', '-60589252800 33658'],
    ['return os.time({ year = 2024, month = 1 })', "error: s:1: field 'day' missing in date table"],
    ['return os.date("%Q")', "error: s:1: bad argument #1 to 'date' (invalid conversion specifier '%Q')"],
    [
      'return os.date("%Y", 1.5)',
      "error: s:1: bad argument #2 to 'date' (number has no integer representation)",
    ],
    ['return math.type(os.time()), math.type(os.clock()), os.difftime(5, 2)', 'integer float 3.0'],
  ]);
});

describe('dates in a zone with summer time', () => {
  useLua({ timeZone: 'America/New_York' }).gives([
    [
      'return os.date("%F %T %z %Z", 1720000000), os.date("*t", 1720000000).isdst, os.date("!%H", 1720000000)',
      '2024-07-03 05:46:40 -0400 EDT true 09',
    ],
    [
      'return os.date("%F %T %z %Z", 1700000000), os.date("*t", 1700000000).isdst',
      '2023-11-14 17:13:20 -0500 EST false',
    ],
    ['return os.time({ year = 2024, month = 3, day = 10, hour = 2, min = 30 })', '1710055800'],
    [
      'local t = { year = 2024, month = 11, day = 3, hour = 1, isdst = true } local summer = os.time(t) t.isdst = false return os.time(t) - summer',
      '3600',
    ],
  ]);
});
