local delays, page = {}, 1
while page do
  local found = flights.find({ page = page, per_page = 5000 })
  for _, flight in ipairs(found.rows) do
    local entry = delays[flight.origin] or { iata = flight.origin, flights = 0, minutes = 0 }
    entry.flights, entry.minutes = entry.flights + 1, entry.minutes + flight.delay
    delays[flight.origin] = entry
  end
  page = found.next_page
end

local busy = {}
for _, entry in pairs(delays) do
  if entry.flights >= 100 then table.insert(busy, entry) end
end
table.sort(busy, function(a, b) return a.minutes / a.flights > b.minutes / b.flights end)

for rank = 1, 10 do
  local entry = busy[rank]
  local airport = airports.get(entry.iata)
  print(string.format("%2d. %s %5.1f min over %4d flights  %s, %s",
    rank, entry.iata, entry.minutes / entry.flights, entry.flights, airport.name, airport.state))
end
