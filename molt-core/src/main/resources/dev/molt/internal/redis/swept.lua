-- Notes that a prefix is swept, unless it has been cleared again. Deleting first lets it write when Redis is full.
-- KEYS: the notes unswept and swept
-- ARGV: trust, the id of the clear that was swept, the note's life (ms)
-- Returns {now, whether that clear is the last}.
local clear = redis.call('MGET', KEYS[1])[1]
if clear and clear ~= ARGV[2] then
  return {now, 0}
end
redis.call('DEL', KEYS[1])
redis.call('SET', KEYS[2], '', 'PX', ARGV[3])
return {now, 1}
