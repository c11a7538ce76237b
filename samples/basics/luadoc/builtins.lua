---@meta

---@class json.null

json = {}

---JSON's null: send it for an explicit null, and expect it in a list.
---@type any
json.null = {}

unpack = table.unpack

---Write a value as compact JSON. json.null is null.
---@param value any
---@return string
function json.encode(value) end

---Read JSON text. null becomes nil in a field and json.null in a list.
---@param text string
---@return any
function json.decode(text) end

---Run functions so that their API calls overlap, and return the list of their results in order.
---@param functions (fun(): any)[]
---@return any[]
function parallel(functions) end

---Call fn(item, index) for every item so that API calls overlap, and return the results in order.
---@generic T, R
---@param list T[]
---@param fn fun(item: T, index: integer): R
---@param options? { limit: integer } # The most items in progress at once.
---@return R[]
function parallel_map(list, fn, options) end

---Call a REST API's function for each of its pages, and return all the items as one list, or else fail.
---@param fn function # The API function itself.
---@param args? table
---@return any[]
function all_pages(fn, args) end

---Wait, as between two polls of a job, while other parallel tasks run. It counts towards the script's time limit.
---@param seconds number # It can have a fraction.
function sleep(seconds) end

---Store a copy of a value for an hour, and return its handle, which the reply also shows. It can hold anything but functions, coroutines and metatables.
---@param value any
---@return string
function keep(value) end

---Return a copy of the value that this or an earlier script gave to keep, or that a reply had to cut.
---@param handle string
---@return any
function kept(handle) end

---Give the user a file, such as a CSV export. Its content takes no room in the reply.
---@param name string # With no folder, such as "report.csv".
---@param content string # Text or bytes.
---@param mime_type? string # The default follows from the name.
function attach(name, content, mime_type) end

---Print an overview of this API and its Lua environment.
---
---Effect: read (changes nothing)
---
---Example:
---```lua
---api_help()
---```
function api_help() end

---Search the functions of this API, best match first.
---
---Effect: read (changes nothing)
---
---Example:
---```lua
---for _, match in ipairs(api_search("help")) do print(match.signature) end
---```
---@param query ApiSearchQuery|string # The words, or a table.
---@return ApiMatch[]
function api_search(query) end

---List the functions of this API, a page at a time.
---
---Effect: read (changes nothing)
---
---Example:
---```lua
---return api_list({ per_page = 3 })
---```
---@param query? ApiListQuery|string # A namespace, or a table.
---@return ApiPage
function api_list(query) end

---Print the luadoc of functions or classes, with the classes that they use.
---
---Effect: read (changes nothing)
---
---Example:
---```lua
---api_docs("api_search")
---```
---@param query ApiDocsQuery|string # A name, or a table.
function api_docs(query) end

---@class ApiPage
---@field apis ApiSummary[]
---@field more boolean # Whether there is another page.
---@field next_page? integer # nil on the last page.

---@class ApiSearchQuery
---@field query string # Words for the task, or a name.
---@field count? integer # Most matches to return. (at least 1; at most 50; default 5)

---@class ApiMatch
---@field name string
---@field signature string
---@field description string # The first sentence of its docs.
---@field docs string # Its full luadoc.
---@field score number # Higher is better.

---@class ApiListQuery
---@field page? integer # (at least 1; default 1)
---@field per_page? integer # (at least 1; at most 200; default 50)
---@field namespace? string # Only this namespace.
---@field tag? string # Only this tag.

---@class ApiDocsQuery
---@field name string|string[] # One name, or several.

---@class ApiSummary
---@field name string
---@field signature string
---@field description string # The first sentence of its docs.
