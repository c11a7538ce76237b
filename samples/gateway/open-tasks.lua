-- Reads every Markdown note, and returns only the totals and the tasks that are still open.
local paths = {}
local function collect(entries, prefix)
  for _, entry in ipairs(entries) do
    if entry.type == "directory" then
      collect(entry.children, prefix .. entry.name .. "/")
    elseif entry.name:lower():match("%.md$") then
      table.insert(paths, prefix .. entry.name)
    end
  end
end
collect(json.decode(files.directory_tree({ path = "." }).content), "")
table.sort(paths)

local notes = parallel_map(paths, function(path)
  return files.read_text_file({ path = path }).content
end)

local open = {}
for index, note in ipairs(notes) do
  for task in ("\n" .. note):gmatch("\n[ \t]*[-*+] %[ %] +([^\r\n]+)") do
    table.insert(open, { file = paths[index], task = task })
  end
end

return { notes = #notes, words = text.measure(table.concat(notes, "\n")).words, open = open }
