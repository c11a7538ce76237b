function do_something_in_lua(input)
  print(input.str)
  return { str = "You said: " .. input.str }
end
