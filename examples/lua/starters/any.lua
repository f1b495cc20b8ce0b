local ludus = require("ludus")

ludus.bot(function(message)
  print(ludus.json.encode(message)) -- goes to the log
  return {} -- the game's reference lists the fields of a reply
end)
