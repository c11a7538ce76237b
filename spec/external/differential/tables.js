const { anything, small, text } = require('./values');

const list = (dice) => `{${dice.several(0, 8, () => dice.pick(small, small, '1.0', '"a"'))}}`;

function tableFunctions(dice) {
  const position = () => (dice.chance(0.05) ? anything(dice) : dice.between(-1, 9));
  const positions = (least, most) => dice.several(least, most, position);
  const call = dice.pick(
    `insert(${['t', ...positions(0, 1), '"new"']})`,
    `remove(${['t', ...positions(0, 1)]})`,
    `concat(${['t', text(dice), ...positions(0, 2)]})`,
    `unpack(${['t', ...dice.several(0, 2, small)]})`,
    `move(${['t', ...dice.several(3, 3, small), dice.pick('nil', 't', '{}')]})`,
    `pack(${positions(0, 3)})`,
    'sort(t)',
  );
  const proxy = 'setmetatable({}, {__index = raw, __newindex = raw, __len = function() return #raw end})';
  return `local raw = ${list(dice)} local t = ${dice.pick('raw', 'raw', proxy)} return raw, table.${call}`;
}

/** The order of ties shows every step of the algorithm. */
function sorting(dice) {
  const keys = dice.several(0, dice.pick(6, 30, 120), () => dice.between(1, 9));
  return `local t, ids = {}, {} for i, key in ipairs({${keys}}) do t[i] = {key = key, id = i} end
    table.sort(t, function(a, b) return a.key ${dice.word('< < > <=')} b.key end)
    for i, row in ipairs(t) do ids[i] = row.id end return table.concat(ids, " ")`;
}

/** Lists with holes, as scripts make them: by a constructor, by removal, or by skipping an index. */
function borders(dice) {
  const items = dice.several(0, 9, () => dice.pick(1, 1, 'nil')).join(', ');
  const length = dice.between(1, 20);
  const removals = dice.several(1, 3, () => `t[${dice.between(1, length)}] = nil`).join(' ');
  return dice.pick(
    `return #{${items}}, #table.pack(${items}), select("#", table.unpack({${items}}))`,
    `local function pack(...) return {...} end return #pack(${items})`,
    `local t = {} for i = 1, ${length} do t[i] = i end ${removals} ${dice.pick('', 't.x = 1')} return #t`,
    `local t = {} for i = 1, ${length} do if i % ${dice.between(2, 9)} ~= 0 then t[i] = i end end return #t`,
  );
}

function traversal(dice) {
  const key = () => dice.pick(() => dice.between(-1, 20), text, 'true', '2.5', '3.0');
  const steps = dice.several(0, 40, (_, step) => `t[${key()}] = ${dice.pick(step, step, 'nil')}`);
  return `local t, visits = ${list(dice)}, 0 ${steps.join(' ')}
    for k, v in pairs(t) do visits = visits + 1
      if type(v) == "number" and v % 3 == 0 then t[k] = nil else t[k] = {v} end
      for _ in next, t do break end
    end return t, visits`;
}

const EVENTS =
  'add sub mul div mod pow idiv band bor bxor shl shr concat eq lt le unm bnot len call index newindex';

function metamethods(dice) {
  const result = dice.pick(small, 'nil', '"r"');
  const handlers = EVENTS.split(' ')
    .filter(() => dice.chance(0.7))
    .map((event) => `__${event} = handler("${event}")`);
  const operand = () => dice.pick('a', 'a', 'b', `(${anything(dice)})`);
  const operator = () => dice.word('+ - * / % ^ // & | ~ << >> .. .. == ~= < <= > >=');
  const expression = dice.pick(
    `${operand()} ${operator()} ${operand()}`,
    `${operand()} ${operator()} ${operand()} ${operator()} ${operand()}`,
    `${dice.word('- ~ #')}${operand()}`,
    dice.word('a.x a.x.y a(1,2) a:m() b[1]'),
  );
  return `local log = {}
    local function handler(event) return function(x, y)
      log[#log + 1] = event .. type(x) .. type(y)
      if coroutine.isyieldable() then coroutine.yield() end
      return ${result} end end
    local meta = {${handlers}} local a, b = setmetatable({}, meta), setmetatable({}, meta)
    local function work() b.y = 1 return log, ${expression} end
    if ${dice.chance(0.5)} then return work() end
    local resume = coroutine.wrap(work)
    for _ = 1, 9 do local done, value = resume() if done then return done, value end end`;
}

function baseFunctions(dice) {
  const name = dice.word('select rawget rawset rawlen rawequal type tonumber assert next setmetatable');
  if (dice.chance(0.1)) return `error(${anything(dice)}, ${dice.between(0, 2)})`;
  return `return ${name}(${dice.several(0, 3, anything)})`;
}

module.exports = { tableFunctions, sorting, borders, traversal, metamethods, baseFunctions };
