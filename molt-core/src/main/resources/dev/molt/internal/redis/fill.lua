-- Stores an entry if the lease and its tokens are unchanged. storing.lua has the keys and arguments.
-- Returns {now, whether it was stored}.
local stored = redis.call('MGET', unpack(KEYS, 2, last))
local own = stored[1] and stored[1]:sub(1, 8) == id
local current = own and isCurrent(stored)
if current then
  store()
end
if own and not (current and (ARGV[5] == 'ELSEWHERE' or ARGV[8] == 'KEEPING_LEASE')) then
  -- Where the bytes are yet to come, others go on waiting until the client ends the lease.
  redis.call('DEL', KEYS[2])
end
return {now, current and 1 or 0}
