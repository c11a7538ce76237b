const { anything, finiteFloat, float, integer, number, quote, small, text } = require('./values');

function formats(dice) {
  const letter = dice.word('d d i u x X o c e E f f f g g G a A s s q y');
  const flags = dice.several(0, 2, () => dice.pick(...'-+ #0')).join('');
  const width = dice.pick('', '', () => dice.between(1, 25));
  const precision = dice.pick(
    '',
    '.',
    () => `.${dice.between(0, 4)}`,
    () => `.${dice.between(0, 99)}`,
  );
  const fitting = 'sq'.includes(letter)
    ? dice.pick(text, number)
    : /[diuxoc]/i.test(letter)
      ? integer(dice)
      : float(dice);
  const value = dice.chance(0.1) ? dice.pick(number, text, 'nil', 'true') : fitting;
  const conversion = dice.chance(0.2) ? letter : flags + width + precision + letter;
  return `return string.format("<%${conversion}>%%", ${value})`;
}

function pattern(dice) {
  const set = () => dice.several(1, 3, () => dice.word('a b a-c 0-9 %d %s %] ] - ^ % z-a %W')).join('');
  const single = () =>
    dice.pick(
      dice.word('a b . . %a %d %s %S %w %p %l %u %x %c %g %. %% ,'),
      `[${dice.pick('', '^')}${set()}]`,
    );
  const repeated = () => single() + dice.pick('', '', '*', '+', '-', '?');
  const odd = () => dice.word('() %b() %baa %f[%w] %f[%W] %f[%z] %1 %2 %0 ( ) [ % $ ^ * %f %b');
  const items = dice.several(0, 3, () => dice.pick(repeated, repeated, repeated, `(${repeated()})`, odd));
  return quote(dice.pick('', '', '', '^') + items.join('') + dice.pick('', '', '', '$'));
}

function patterns(dice) {
  const operands = `${text(dice)}, ${pattern(dice)}`;
  const replacement = dice.pick(
    () => quote(dice.word('x <%0> %1%1 %2 %% % %a')),
    '{a = 1, b = false, ab = 2.5, [1] = "one", c = {}}',
    'function(a, b) return b or a ~= "a" and a .. a end',
  );
  return dice.pick(
    `return string.find(${operands}, ${dice.pick('nil', small)}, ${dice.chance(0.2)})`,
    `return string.match(${operands}, ${dice.pick('nil', small)})`,
    `return string.gsub(${operands}, ${replacement}, ${dice.pick('nil', 'nil', small)})`,
    `local all = {} for a, b in string.gmatch(${operands}) do all[#all + 1] = {a, b} end return all`,
  );
}

function stringFunctions(dice) {
  const positions = dice.several(0, 2, () => dice.pick(small, small, small, integer, anything));
  return dice.pick(
    `return string.${dice.word('sub sub byte len upper lower reverse')}(${[text(dice), ...positions]})`,
    `return string.rep(${text(dice)}, ${small(dice)}, ${dice.pick('nil', text)})`,
    `return string.char(${dice.several(0, 3, () => dice.between(-5, 260))})`,
    `local a, b = ${text(dice)}, ${text(dice)} return a < b, a <= b, a == b, #(a .. b), ({[a] = 1})[b]`,
  );
}

function utf8Functions(dice) {
  const code = () => dice.pick(65, 0, 0x7f, 0x80, 0x7ff, 0x800, 0xffff, 0x10000, 0x10ffff, -1);
  return dice.pick(
    `return utf8.${dice.word('len codepoint offset')}(${[text(dice), ...dice.several(0, 2, small)]})`,
    `return utf8.char(${dice.several(0, 3, code)})`,
    `local all = {} for at, code in utf8.codes(${text(dice)}) do all[#all + 1] = {at, code} end return all`,
    `return string.gsub(${text(dice)}, utf8.charpattern, "<%0>")`,
  );
}

function packing(dice) {
  const options = dice.several(1, 3, () =>
    dice.pick(
      () => [dice.word('b B h H i I l L j J T'), dice.pick(integer, small)],
      () => [dice.word('i I') + dice.between(0, 17), dice.pick(integer, small)],
      () => [dice.word('f d n'), finiteFloat(dice)],
      () => [dice.word('z s s1 s2 s9 c0 c5 c12 c'), text(dice)],
      () => [dice.word('< > = ! !2 !4 !3 x Xi4 Xd X Xz y')],
    ),
  );
  const format = quote(options.map(([option]) => option).join(dice.pick('', ' ')));
  const values = [format, ...options.flatMap((option) => option.slice(1))];
  return dice.pick(
    `local packed = string.pack(${values}) return packed, string.unpack(${format}, packed)`,
    `return string.packsize(${format})`,
    `return string.unpack(${format}, ${text(dice)} .. ${text(dice)}, ${dice.pick('nil', small)})`,
  );
}

function dates(dice) {
  const moment = dice.pick(
    () => dice.between(0, 2 ** 32),
    () => dice.between(-1e11, 3e11),
    () => Date.UTC(dice.between(1970, 2100), 0, dice.between(-5, 6)) / 1000,
  );
  const conversion = () =>
    `%${dice.pick('', '', '', '', '', '', 'E', 'O')}${dice.pick(...'aAbBcCdDeFgGhHIjmMnprRStTuUVwWxXyYzZ%q')}`;
  const field = (name, low, high) => (dice.chance(0.05) ? '' : `${name} = ${dice.between(low, high)},`);
  const fields = [
    field('year', dice.pick(1, 1960), 2200),
    field('month', -14, 26),
    field('day', -40, 400),
    field('hour', -30, 50),
    field('min', -99, 99),
    field('sec', -99, 1e5),
    dice.pick('', 'isdst = false'),
  ];
  return dice.pick(
    `return os.date("${dice.pick('', '!')}${dice.several(1, 4, conversion).join(' ')}", ${moment})`,
    `local t = os.date("${dice.pick('', '!')}*t", ${moment}) return t, os.time(t)`,
    `local t = {${fields.join(' ')}} return os.time(t), t`,
    `return os.difftime(${integer(dice)}, ${moment})`,
  );
}

module.exports = { formats, patterns, stringFunctions, utf8Functions, packing, dates };
