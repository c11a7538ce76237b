import { longestQuickText } from '../../lib/checks/pattern-cost';

it.each([
  /^\d{4}-\d{2}$/,
  /^[a-z(+]+$/i,
  /^[a-z0-9]+(?:-[a-z0-9]+)*$/,
  /^(\w+\.)+[a-z]{2,6}$/,
  /^https?:\/\/\S+$/,
  /cat|dog/,
  /^[^@]+@[^@]+\.[a-z]+$/,
])('needs no time limit for a short text under %s', (pattern) =>
  expect(longestQuickText(pattern)).toBeGreaterThan(20),
);

it.each([
  /^(a+)+$/,
  /^(\w+\s?)*$/,
  /^(a|a)*$/,
  /^(\u{1000}+)+$/u,
  /^(?:a?){40}a{40}$/,
  /^(a{1,2}){2,}?$/,
  /^((a*))*b/,
  /^(?=(a+)+$)/,
  /^(_\w+)*$/,
  /^(-[+-9]+)*$/,
  /^(a*)\1*$/,
  /a*a*a*a*a*a*a*a*a*b/,
])('trusts %s with hardly any text', (pattern) => expect(longestQuickText(pattern)).toBeLessThan(8));
