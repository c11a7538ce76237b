---@meta

---Print a text and answer it.
---
---Effect: read (changes nothing)
---
---Example:
---```lua
---return do_something({ str = "hello" })
---```
---@param input Message
---@return Message
function do_something(input) end

---Print a text and answer it, from a helper written in Lua.
---@param input { str: string }
---@return { str: string }
function do_something_in_lua(input) end

---Print a text and answer it, from a stack-level function.
---@param input { str: string }
---@return { str: string }
function do_something_raw(input) end

---@class Message
---@field str string # The text.
