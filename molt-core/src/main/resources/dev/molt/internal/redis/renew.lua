-- Keeps generation tokens alive, and replaces those that are missing or not trusted.
-- KEYS: generation tokens
-- ARGV: trust, id, life (ms)
-- Returns {now}.
local token = newToken(ARGV[2])
local stored = redis.call('MGET', unpack(KEYS))
for i, key in ipairs(KEYS) do
  if not isTrusted(stored[i]) then
    redis.call('SET', key, token, 'PX', ARGV[3])
  else
    if #ARGV[1] > 8 and stored[i]:sub(9, 16) ~= history then
      -- A backup has renamed the history, and the old name will not be remembered for ever.
      redis.call('SET', key, stored[i]:sub(1, 8) .. history .. stored[i]:sub(17), 'KEEPTTL')
    end
    if redis.call('PTTL', key) < tonumber(ARGV[3]) then
      redis.call('PEXPIRE', key, ARGV[3])
    end
  end
end
return {now}
