// Lua expressions for values, most of them near an edge.
const signed = (dice, text) => (dice.chance(0.3) ? `(-${text})` : String(text));

const small = (dice) => signed(dice, dice.between(0, 9));

/** An integer past 2^53, or a literal just too large to be one. */
function long(dice) {
  const bits = () => BigInt(Math.floor(dice.fraction() * 2 ** 32));
  return dice.pick(
    () => signed(dice, 2n ** BigInt(dice.pick(53, 54, 62, 63)) + BigInt(dice.between(-2, 2))),
    () => signed(dice, ((bits() << 32n) | bits()) >> BigInt(dice.between(1, 11))),
    () => dice.word('math.maxinteger math.mininteger'),
  );
}

function integer(dice) {
  if (dice.chance(0.25)) return long(dice);
  const nearPower = () => 2 ** dice.pick(7, 8, 15, 16, 26, 31, 32, 33, 52, 53) + dice.between(-2, 2);
  const anySize = () => Math.floor(dice.fraction() * 2 ** dice.between(1, 32)) * dice.between(1, 2 ** 21);
  const magnitude = dice.pick(nearPower, anySize, dice.between(0, 70), dice.between(0, 3));
  return signed(dice, Math.min(magnitude, Number.MAX_SAFE_INTEGER));
}

function finiteFloat(dice) {
  const digits = () => (dice.fraction() + dice.fraction() / 2 ** 32).toFixed(dice.between(1, 17));
  return signed(
    dice,
    dice.pick(
      () => `${dice.between(0, 2000)}.${dice.word('0 5 25 125 375 005 995 45 1')}`,
      () => `${digits()}e${dice.between(-20, 22)}`,
      () => `${digits()}e${dice.between(-320, 308)}`,
      () => `${dice.word('1 5 25 95 995 15 999999999999995')}e${dice.between(-8, 22)}`,
      () =>
        dice.word(
          '0.0 1.0 0.5 0x1p31 0x1p32 0x1p53 0x1p54 0x1p62 0x1p63 0x1p64 5e-324 1.7976931348623157e308',
        ),
    ),
  );
}

const float = (dice) => (dice.chance(0.08) ? dice.word('(1/0) (-1/0) (0/0)') : finiteFloat(dice));
const number = (dice) => dice.pick(integer, integer, float, small);

/** A literal for a string with one character per byte. */
function quote(bytes) {
  return `"${bytes.replace(/[^ !#-[\]-~]/g, (byte) => `\\${String(byte.charCodeAt(0)).padStart(3, '0')}`)}"`;
}

const PIECES = [...'aaabbcAZ019  ,.-()[]%^$_\n\t\0"\\\x7f\x80\xa0\xff', 'ab', '\xc3\xa9', '\xf0\x9f\x98\x80'];
const text = (dice) => quote(dice.several(0, 10, () => dice.pick(...PIECES)).join(''));

const anything = (dice) =>
  dice.pick(number, small, text, 'nil', 'true', 'false', '{}', '"3"', '"0x10"', '2.0');

module.exports = { anything, finiteFloat, float, integer, long, number, quote, small, text };
