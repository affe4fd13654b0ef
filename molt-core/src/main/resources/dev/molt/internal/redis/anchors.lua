-- Comes before the scripts that change a lease and must leave its key's anchor.
-- lease key = [lease] [anchor]
-- anchor = id:8 created:8 zero:1

-- Returns the lease and the anchor, each of which may be missing.
local function split(stored)
  if not stored or #stored < 17 or #stored % 8 ~= 1 then
    return stored
  end
  return #stored > 17 and stored:sub(1, -18), stored:sub(-17)
end

local function setLease(key, lease, anchor, life)
  redis.call('SET', key, anchor and lease .. anchor or lease, 'PX', anchor and math.max(redis.call('PTTL', key), life) or life)
end

local function endLease(key, anchor)
  if anchor then
    redis.call('SET', key, anchor, 'KEEPTTL')
  else
    redis.call('DEL', key)
  end
end
