-- Adds names to a stripe's record of holds. Deleting first lets it write when Redis is full.
-- KEYS: the record, its alarm
-- ARGV: trust, the holder's window (us), the names' hashes
-- Returns {now, whether the record is full, so that it stands for every name}.
redis.call('DEL', KEYS[2])
local holds = redis.call('MGET', KEYS[1])[1]
holds = isHolds(holds) and holds or restart(KEYS[1], KEYS[2], LONGEST_WINDOW)
local window = math.max(tonumber(ARGV[2]), (struct.unpack('>i4', holds, 17)))
local parts = {holds:sub(1, 16), struct.pack('>i4', window), holds:sub(21)}
local size = #holds
for at = 1, #ARGV[3], 4 do
  local name = ARGV[3]:sub(at, at + 3)
  if size < FULL and not holds:find(name, 21, true) then
    parts[#parts + 1], size = name, size + 4
  end
end
redis.call('SET', KEYS[1], table.concat(parts), 'PX', HOLDS_LIFE)
return {now, size >= FULL and 1 or 0}
