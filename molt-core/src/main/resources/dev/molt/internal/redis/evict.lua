-- Unlinks an entry and its lease, and sets the mark. Unlinking first lets it write when Redis is full.
-- KEYS: entry, lease, generation token
-- ARGV: trust
-- Returns {now, whether there was an entry of the current generation}.
local token = redis.call('MGET', KEYS[3])[1]
local present = isTrusted(token) and redis.pcall('GETRANGE', KEYS[1], 2, 9) == token:sub(1, 8)
redis.call('UNLINK', KEYS[1], KEYS[2])
setMark(KEYS[3], token)
return {now, present and 1 or 0}
