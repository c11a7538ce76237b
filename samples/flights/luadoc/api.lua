---@meta

---A sample of 20,000 US domestic flights from January to March 2001.
flights = {}

---The 3,376 airports of the United States.
airports = {}

---Find flights with their delays and distances, a page at a time, in order of departure.
---
---Effect: read (changes nothing)
---
---Example:
---```lua
---local page, late = 1, 0
---while page do
---  local found = flights.find({ origin = "SFO", page = page, per_page = 5000 })
---  for _, flight in ipairs(found.rows) do
---    if flight.delay > 15 then late = late + 1 end
---  end
---  page = found.next_page
---end
---return late
---```
---@param query? FlightQuery
---@return FlightPage
function flights.find(query) end

---Get the name and location of one airport by its code.
---
---Effect: read (changes nothing)
---
---Example:
---```lua
---return airports.get("SFO").city
---```
---@param iata string # Airport code, such as SFO.
---@return Airport
function airports.get(iata) end

---Find airports by state, city or name, a page at a time.
---
---Effect: read (changes nothing)
---
---Example:
---```lua
---return airports.find({ state = "WA", text = "seattle" }).rows
---```
---@param query? AirportQuery
---@return AirportPage
function airports.find(query) end

---@class FlightQuery
---@field page? integer # The page to return. (at least 1; default 1)
---@field per_page? integer # Rows on a page. (at least 1; at most 5000; default 1000)
---@field origin? string # Airport code, such as SFO. (3 to 4 characters)
---@field destination? string # Airport code, such as JFK. (3 to 4 characters)
---@field date_from? string # First day, as in 2001-01-31. (a real date in ISO 8601; matches the regular expression /^\d{4}-\d{2}-\d{2}$/)
---@field date_to? string # Last day, included. (a real date in ISO 8601; matches the regular expression /^\d{4}-\d{2}-\d{2}$/)
---@field min_delay? integer # Only flights at least this many minutes late.

---@class FlightPage
---@field total integer # Matching rows on all pages.
---@field next_page? integer # Pass it as page to go on; nil on the last page.
---@field rows Flight[]

---@class Airport
---@field iata string # The code that flights use.
---@field name string
---@field city string
---@field state string # Two letters, such as CA.
---@field country string
---@field latitude number
---@field longitude number

---@class AirportQuery
---@field page? integer # The page to return. (at least 1; default 1)
---@field per_page? integer # Rows on a page. (at least 1; at most 5000; default 1000)
---@field state? string # Two letters, such as CA. (exactly 2 characters)
---@field text? string # Part of the name or the city, in any case.

---@class AirportPage
---@field total integer # Matching rows on all pages.
---@field next_page? integer # Pass it as page to go on; nil on the last page.
---@field rows Airport[]

---@class Flight
---@field date string # Local time of departure, as in 2001-01-31T18:05.
---@field delay integer # Minutes late; negative if early.
---@field distance integer # Miles.
---@field origin string # Airport code.
---@field destination string # Airport code.
