---@meta

---Get the current weather in a place. A name that several places share is an error that lists them.
---
---Effect: read (changes nothing)
---
---Example:
---```lua
---return get_current_weather({ location = "Paris, France", unit = "celsius" })
---```
---@param query WeatherQuery
---@return CurrentWeather
function get_current_weather(query) end

---@class WeatherQuery
---@field location string # A town, as in "Paris", "Paris, France" or "Springfield, IL"; a postcode; or "latitude, longitude". (2 to 200 characters)
---@field unit? "celsius"|"fahrenheit" # (default "celsius")

---@class CurrentWeather
---@field location string # The place that was found.
---@field time string # Local time, as in 2024-01-31T18:15.
---@field time_zone string
---@field temperature number
---@field feels_like? number
---@field unit "celsius"|"fahrenheit"
---@field conditions? string # Such as "partly cloudy".
---@field humidity? number # Relative, in percent.
---@field wind_speed? number
---@field wind_unit "km/h"|"mph"
