-- Gives each dependency of a load an id that its next invalidation ends, and says since when it has had none.
-- KEYS: for each claim its token or lease key, if it is marked its parent and that one's marks, and for an entry the entry
-- ARGV: trust, the id for what is missing, the life (ms), and for each claim kind:1 leaseId:8 loadedAt:8,
--       where the kind is Entry, Marked token, other Token or Wide
-- Returns {now, and for each claim its id and that time}.
local reply, at, life = {now}, 1, tonumber(ARGV[3])
for i = 4, #ARGV do
  local kind, key = ARGV[i]:sub(1, 1), KEYS[at]
  local marked, name, id, quiet = kind == 'E' or kind == 'M', key, nil, nil
  local stored, parent, list = unpack(redis.call('MGET', unpack(KEYS, at, marked and at + 2 or at)))
  if kind == 'E' then
    local lease, anchor = split(stored)
    if not anchor then
      anchor = ARGV[2] .. struct.pack('>i8', now) .. '\0'
      redis.call('SET', key, (lease and #lease % 8 == 0 and lease or '') .. anchor, 'KEEPTTL')
    end
    name, id, quiet = KEYS[at + 3], anchor:sub(1, 8), struct.unpack('>i8', anchor, 9)
    if (lease and #lease > 40 and lease:sub(1, 8) == ARGV[i]:sub(2, 9)) or isLoadedAt(name, parent, ARGV[i]:sub(10)) then
      quiet = 0
    end
  else
    if not isTrusted(stored) then
      stored = newToken(ARGV[2])
      redis.call('SET', key, stored, 'PX', life)
    end
    id, quiet = stored:sub(1, 8), kind == 'W' and struct.unpack('>i8', stored, 25) or createdAt(stored)
  end
  if marked and quiet > 0 and isTrusted(parent) then
    quiet = math.min(quiet, markOf(name, parent, list))
  end
  outlive(key, life)
  reply[2 * i - 6], reply[2 * i - 5], at = id, quiet, at + (kind == 'E' and 4 or marked and 3 or 1)
end
return reply
