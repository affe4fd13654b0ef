-- Takes, keeps or deletes a key, unless it starts with another id. Deleting first lets it write when Redis is full.
-- KEYS: the key
-- ARGV: trust, id, its new life (ms) or 0 to delete it
-- Returns {now, whether it was free or had this id}.
local holder, anchor = split(redis.call('MGET', KEYS[1])[1])
if holder and holder:sub(1, 8) ~= ARGV[2] then
  return {now, 0}
end
endLease(KEYS[1], anchor)
if ARGV[3] ~= '0' then
  redis.call('SET', KEYS[1], ARGV[2], 'PX', ARGV[3])
end
return {now, 1}
