const { anything, finiteFloat, float, integer, long, number, quote, small } = require('./values');

/** Half of the time the operands are variables, and half of the time the compiler can fold them. */
function binary(dice, left, operator, right) {
  if (dice.chance(0.5)) return `return ${left} ${operator} ${right}`;
  return `local a, b = ${left}, ${right} return a ${operator} b`;
}

const arithmetic = (dice) => binary(dice, number(dice), dice.word('+ - * / // % .. < <= =='), number(dice));

function bits(dice) {
  const operand = () => dice.pick(integer, integer, integer, number, '"12"');
  return dice.pick(
    () => binary(dice, operand(), dice.word('& | ~'), `${dice.pick('', '~')}${operand()}`),
    () => binary(dice, operand(), dice.word('<< >>'), `(${dice.between(-70, 70)})`),
    () => `local a = ${operand()} return ~a, -a, 1 / (a * 0 + 0.0), 1 / -(a - a)`,
  );
}

function powers(dice) {
  const base = dice.pick(10, 2, small, () => dice.between(2, 99), number);
  const power = `${base} ^ ${dice.pick(() => `(${dice.between(-30, 22)})`, small, float, 0.5)}`;
  const rounded = dice.word('exp log sin cos tan atan log10');
  // C's results are not always the nearest double either, so the last bit is compared for some only.
  return dice.pick(
    `return ("%.12g"):format(${power})`,
    `return 10 ^ (${dice.between(-22, 22)}), 2 ^ (${dice.between(-1080, 1030)}), ${small(dice)} ^ ${dice.between(0, 16)}`,
    `local x = math.${rounded}(${number(dice)}) return x ~= x or ("%.10g"):format(x)`,
    `return math.log(1e${dice.between(0, 22)}, 10), math.log(0x1p${dice.between(-99, 99)}, 2)`,
  );
}

function mathFunctions(dice) {
  const name = dice.word('abs ceil floor fmod max min modf sqrt tointeger type ult deg rad frexp');
  const operand = () => (dice.chance(0.1) ? anything(dice) : number(dice));
  return `return math.${name}(${dice.several(1, 2, operand).join(', ')})`;
}

function numerals(dice) {
  const pieces =
    '0 1 9 00 12345678 9007199254740991 9223372036854775807 ff F z 0x 0X . e E p - + e- p- inf nan'.split(
      ' ',
    );
  const numeral = dice.several(1, 5, () => dice.pick(...pieces, ' ', '\n', '\0', '\xa0')).join('');
  const hexadecimal = `0x${dice.several(1, 18, () => dice.word('0 1 7 8 f f f')).join('')}`;
  return dice.pick(
    `return tonumber(${quote(numeral)})`,
    `return tonumber(${quote(numeral)}, ${dice.pick(2, 10, 16, 36, 37)})`,
    `return ${hexadecimal}, tonumber("-${hexadecimal}")`,
    `return ${hexadecimal}.8p${dice.between(-1150, 1030)}`,
    `return ${quote(numeral)} * 1.0`,
    `local x = ${number(dice)} return tostring(x), x .. "", tonumber(tostring(x))`,
  );
}

function loops(dice) {
  const start = dice.pick(integer, small, '0.5');
  const limit = dice.pick(integer, small, finiteFloat, 'math.huge', '-math.huge');
  const step = dice.pick(1, -1, 2, 0.25, integer);
  return `local seen = {} for i = ${start}, ${limit}, ${step} do seen[#seen + 1] = i
    if #seen == 4 then break end end return seen`;
}

function keys(dice) {
  return `local t, k = {}, ${number(dice)} t[k] = 1 return t[k + 0.0], t[k + 1], next(t)`;
}

/** Every place that takes a position, a count or a key, given one at the far end of the integers. */
function farPositions(dice) {
  const far = `(${long(dice)})`;
  const near = () => `n + ${dice.between(-2, 2)}`;
  const use = dice.pick(
    `("hello"):sub(n), ("hello"):sub(2, n), ("hello"):byte(n, -1), ("hello"):find("l", n)`,
    `("%c %q %x %5d %.20d %s"):format(n, n, n, n, n, n), ("aa"):gsub("a", "b", n)`,
    `math.ldexp(1, n), os.difftime(n, ${near()}), math.random(n, n), math.ult(n, ${near()})`,
    `table.unpack(t, ${near()}, ${near()})`,
    `table.concat(t, "-", ${near()}, ${near()})`,
    `table.move(t, n - 1, n - ${dice.between(0, 1)}, ${dice.pick(near, 1, long)})`,
    `table.remove(setmetatable(t, { __len = function() return n end }), n - 1), t`,
    `table.insert(setmetatable(t, { __len = function() return n end }), "x"), t`,
    `ipairs(t)(t, ${near()})`,
    `select(n, 1, 2)`,
    `utf8.offset("héllo", n), pcall(utf8.len, "abc", n), pcall(utf8.char, n)`,
    `rawequal(n, n + 0.0), rawget(t, n + 0.0), tostring(n) | 0, tostring(n) + 0.0, 1 << n, -1 >> n`,
    `table.sort(list), list`,
  );
  return `local n = ${far} local t = { [n - 1] = "a", [n] = "b", [n + 1] = "c" }
    local list = { n + 1, n - 1, n, 0.5, n // 2 } return ${use}`;
}

module.exports = { farPositions, arithmetic, bits, powers, mathFunctions, numerals, loops, keys };
