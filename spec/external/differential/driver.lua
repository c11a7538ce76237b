-- Runs one program and prints its outcome on one line, exactly, in the same way on every Lua.
local function show(value)
  if math.type(value) == "float" then
    return value ~= value and "nan" or ("%a"):format(value)
  elseif type(value) == "string" then
    return '"' .. value:gsub("[^ -~]", function(byte) return "\\" .. byte:byte() end) .. '"'
  elseif type(value) == "table" then
    local entries = {}
    for key, item in pairs(value) do entries[#entries + 1] = show(key) .. "=" .. show(item) end
    table.sort(entries)
    return "{" .. table.concat(entries, ",") .. "}"
  end
  return (type(value) == "function" or type(value) == "thread") and type(value) or tostring(value)
end

local function run(code)
  local program, problem = load(code, "=program")
  local outcome = program and table.pack(pcall(program)) or { n = 2, false, problem }
  for index = 1, outcome.n do outcome[index] = show(outcome[index]) end
  print(table.concat(outcome, " ", 1, outcome.n))
end
