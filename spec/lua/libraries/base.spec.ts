import { useLua } from '../lua';

const { gives } = useLua();

describe('the base library', () => {
  gives([
    [
      'return tonumber("12", 2), tonumber(" -ff ", 16), tonumber("1.5", 10), tonumber("100000000000000000000")',
      'nil -255 nil 1e+20',
    ],
    ['return tonumber({}), tonumber("1e"), tonumber("5."), tonumber("007")', 'nil nil 5.0 7'],
    [
      'for k, v in pairs(setmetatable({}, { __pairs = function() return next, { a = 1 } end })) do return k, v end',
      'a 1',
    ],
    [
      'setmetatable(setmetatable({}, { __metatable = 1 }), {})',
      'error: s:1: cannot change a protected metatable',
    ],
    [
      'return tostring(setmetatable({}, { __name = "Row" })):match("^Row: 0x%x+$") ~= nil, tostring({}) ~= tostring({})',
      'true true',
    ],
    [
      'return collectgarbage(), math.type(collectgarbage("count")), collectgarbage("stop"), collectgarbage("isrunning")',
      '0 float 0 false',
    ],
    [
      'return collectgarbage("sweep")',
      "error: s:1: bad argument #1 to 'collectgarbage' (invalid option 'sweep')",
    ],
  ]);
});

describe('a collection that a script could observe is refused', () => {
  gives([
    ['local t = setmetatable({ {} }, { __mode = "v" }) collectgarbage() return #t', /weak tables/],
    ['setmetatable({}, { __gc = print }) collectgarbage("step")', /__gc/],
  ]);
});
