-- Stores an entry if the lease and its tokens are unchanged. storing.lua has the keys and arguments.
-- Returns {now, whether it was stored}.
local stored = redis.call('MGET', unpack(KEYS, 2, last))
local lease, anchor = split(stored[1])
local own = lease and lease:sub(1, 8) == id
local current = own and isCurrent(stored)
if current then
  store()
end
if own and not (current and (ARGV[5] == 'ELSEWHERE' or ARGV[8] == 'KEEPING_LEASE')) then
  -- Where the bytes are yet to come, others go on waiting until the client ends the lease.
  endLease(KEYS[2], anchor)
end
return {now, current and 1 or 0}
