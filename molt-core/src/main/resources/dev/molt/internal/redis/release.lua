-- Ends a lease's deadline if the caller is still its holder. The lease stays as a fence.
-- KEYS: lease
-- ARGV: trust, holder, failures to add, vetoes to add
-- Returns {now}.
local lease = redis.call('MGET', KEYS[1])[1]
if lease and #lease > 40 and lease:sub(9, 16) == ARGV[2] then
  local failures, vetoes = struct.unpack('>i4i4', lease, 33)
  local ended = struct.pack('>i8i4i4', 0, failures + ARGV[3], vetoes + ARGV[4])
  local life = redis.call('PTTL', KEYS[1])
  -- Deleting first lets the script write when Redis is out of memory.
  redis.call('DEL', KEYS[1])
  if life > 0 then
    redis.call('SET', KEYS[1], lease:sub(1, 24) .. ended .. lease:sub(41), 'PX', life)
  end
end
return {now}
