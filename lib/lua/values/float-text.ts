// C's %f, %e and %g for a finite, non-negative number. JavaScript's own conversions are exact too, but
// they round a tie up where C rounds it to even, and they stop at 1e21 and at 100 digits.

const bits = new DataView(new ArrayBuffer(8));

/** A finite number's magnitude as `mantissa * 2 ^ exponent`. */
export function decompose(value: number): { mantissa: bigint; exponent: number } {
  bits.setFloat64(0, value);
  const biased = (bits.getUint16(0) >> 4) & 0x7ff;
  const fraction = BigInt.asUintN(52, bits.getBigUint64(0));
  if (biased === 0) return { mantissa: fraction, exponent: -1074 };
  return { mantissa: fraction | (1n << 52n), exponent: biased - 1075 };
}

/** `dividend / divisor`, with a tie going to the even neighbour. */
export function divideToEven(dividend: bigint, divisor: bigint): bigint {
  const quotient = dividend / divisor;
  const twiceRest = (dividend % divisor) * 2n;
  return twiceRest > divisor || (twiceRest === divisor && quotient % 2n === 1n) ? quotient + 1n : quotient;
}

/** The digits of `value * 10 ^ decimals`, rounded to a whole number. */
function scaledDigits(value: number, decimals: number): string {
  const { mantissa, exponent } = decompose(value);
  const scale = (twos: number, tens: number): bigint =>
    (10n ** BigInt(Math.max(tens, 0))) << BigInt(Math.max(twos, 0));
  return divideToEven(mantissa * scale(exponent, decimals), scale(-exponent, -decimals)).toString();
}

/** Whether a value lies exactly halfway between two numbers with this many decimals. */
function isTie(value: number, decimals: number): boolean {
  if (decimals >= 0) return (value * 2 ** (decimals + 1)) % 2 === 1;
  // This test is only necessary, not sufficient, which costs no more than time.
  return (value / 2 ** (-decimals - 1)) % 2 === 1;
}

/** `%.Nf` */
export function fixedText(value: number, decimals: number): string {
  if (value < 1e21 && !isTie(value, decimals)) return value.toFixed(decimals);
  const digits = scaledDigits(value, decimals).padStart(decimals + 1, '0');
  return decimals === 0 ? digits : `${digits.slice(0, -decimals)}.${digits.slice(-decimals)}`;
}

function significantDigits(value: number, count: number): { digits: string; exponent: number } {
  const text = value.toExponential(count - 1);
  const mark = text.indexOf('e');
  const exponent = Number(text.slice(mark + 1));
  const decimals = count - 1 - exponent;
  // A tie that carried into a new digit came from nines, which are odd, so C rounds it up as well.
  if (isTie(value, decimals)) return { digits: scaledDigits(value, decimals), exponent };
  return { digits: text.charAt(0) + text.slice(2, mark), exponent };
}

function withPoint(whole: string, fraction: string): string {
  return fraction === '' ? whole : `${whole}.${fraction}`;
}

function exponentSuffix(exponent: number): string {
  return (exponent < 0 ? 'e-' : 'e+') + String(Math.abs(exponent)).padStart(2, '0');
}

/** `%.Ne` */
export function exponentText(value: number, decimals: number): string {
  const { digits, exponent } = significantDigits(value, decimals + 1);
  return withPoint(digits.charAt(0), digits.slice(1)) + exponentSuffix(exponent);
}

/** `%.Ng`, or `%#.Ng` with `keepZeros`. */
export function generalText(value: number, precision: number, keepZeros: boolean): string {
  const { digits, exponent } = significantDigits(value, precision);
  const trim = (fraction: string): string => (keepZeros ? fraction : fraction.replace(/0+$/, ''));
  if (exponent < -4 || exponent >= precision) {
    return withPoint(digits.charAt(0), trim(digits.slice(1))) + exponentSuffix(exponent);
  }
  if (exponent < 0) return withPoint('0', trim('0'.repeat(-exponent - 1) + digits));
  return withPoint(digits.slice(0, exponent + 1), trim(digits.slice(exponent + 1)));
}

/** Whether the sign bit is set, which C shows even for zero and NaN. */
export function isNegative(value: number): boolean {
  bits.setFloat64(0, value);
  return bits.getInt8(0) < 0;
}

/** A float as Lua's `tostring` writes it. */
export function floatToString(value: number): string {
  const magnitude = Math.abs(value);
  if (magnitude >= 1e-4 && magnitude < 1e14) {
    // The shortest digits that identify a number are also its first 14, if there are no more than that.
    const shortest = String(value);
    if (Number.isInteger(value)) return `${shortest}.0`;
    if (shortest.length <= 15) return shortest;
  }
  const sign = isNegative(value) ? '-' : '';
  if (!Number.isFinite(value)) return sign + (Number.isNaN(value) ? 'nan' : 'inf');
  const text = generalText(magnitude, 14, false);
  return sign + (/[.e]/.test(text) ? text : `${text}.0`);
}
