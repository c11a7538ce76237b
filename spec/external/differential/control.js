// Random statements that mix closures, calls, errors and coroutines, which all share the stack.

function expression(dice, depth) {
  const variable = () => dice.word('a b c');
  if (depth === 0) return dice.pick(variable, variable, () => dice.between(0, 9));
  const inner = () => expression(dice, depth - 1);
  return dice.pick(
    inner,
    () => `(${inner()} ${dice.word('+ - *')} ${inner()}) % 97`,
    () => `(${inner()} > 4 and ${inner()} or ${inner()})`,
    () => `select("#", spread(${inner()}))`,
    () => `(select(-1, ${inner()}, spread(${inner()})))`,
    () => `#{spread(${inner()})}`,
    () => `recurse(${inner()} * 3)`,
    () => `(function(x, y, ...) return (y or x) + select("#", ...) end)(${inner()}, spread(${inner()}))`,
  );
}

function statement(dice, depth) {
  const value = () => expression(dice, 2);
  const variable = dice.word('a b c');
  const simple = () =>
    dice.pick(
      () => `${variable} = ${value()}`,
      () => `local ${variable} = ${value()}`,
      () => `local x, y, z = spread(${value()}) note(x, y, z)`,
      () => `note(${value()})`,
      () => `kept[#kept + 1] = function() ${variable} = ${variable} + 1 return ${variable} end`,
      () => `if coroutine.isyieldable() then note(coroutine.yield(${value()})) end`,
      () =>
        `if ${value()} % 5 == 0 then ${dice.pick('error("stop")', 'error({a})', 'a = a + nil', 'kept.x.y = 1')} end`,
    );
  if (depth === 0) return simple();
  const block = () => dice.several(1, 3, () => statement(dice, depth - 1)).join(';\n');
  return dice.pick(
    simple,
    () => `for ${variable} = 1, 2 do ${block()} end`,
    () =>
      `for _, ${variable} in ${dice.word('pairs ipairs')}({3, 4}) do ${block()} if a > 5 then break end end`,
    () =>
      `for ${variable} in coroutine.wrap(function() ${block()} coroutine.yield(7) end) do note(${variable}) end`,
    () => `for i = 1, 2 do do local b = i ${block()} if c > 3 then goto skip end note(b) end ::skip:: end`,
    () => `do local n = 0 repeat local c = n n = n + 1 ${block()} until n > 1 end`,
    () => `note(pcall(function(${variable}) ${block()} return spread(a) end, ${value()}))`,
    () => `note(xpcall(function() ${block()} end, function(e) return {e, ${value()}} end))`,
    () => `do local co = coroutine.create(function(...) ${block()} return ... end)
      for i = 1, ${dice.between(1, 4)} do note(coroutine.resume(co, i, a)) note(coroutine.status(co)) end end`,
  );
}

function controlFlow(dice) {
  return `local log, kept, a, b, c = {}, {}, 1, 2, 3
    local function note(...) log[#log + 1] = {...} end
    local function spread(n) return table.unpack({5, 6, 7}, 1, n % 4) end
    local function recurse(n) if n <= 0 then return 0 end return (1 + recurse(n - 1)) % 7 end
    note(pcall(function() ${dice.several(2, 4, () => statement(dice, 3)).join(';\n')} end))
    for _, closure in ipairs(kept) do note(closure()) end
    return log, a, b, c`;
}

module.exports = { controlFlow };
