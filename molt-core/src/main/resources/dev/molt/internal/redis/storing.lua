-- Comes before the scripts that store an entry.
-- KEYS: entry, lease, generation token, other tokens, the plain key if it is HERE, and the script's own
-- ARGV: trust, lease id, entry, when the keys expire, and in place: where the plain key is (NONE, HERE, ELSEWHERE),
--       what happens to it, its bytes, its Condition
local id, entry = ARGV[2], ARGV[3]
local last = 2 + entry:byte(2)
local plain = ARGV[5] == 'HERE' and KEYS[last + 1]
local life = math.floor((tonumber(ARGV[4]) - now) / 1000)

-- Takes what the keys hold, from the lease on. Says whether the entry is still good to store.
local function isCurrent(stored)
  local current = life > 0 and not (plain and ARGV[8] == 'IF_ABSENT' and redis.call('PTTL', plain) ~= -2)
  for i = 2, last - 1 do
    current = current and isTrusted(stored[i]) and stored[i]:sub(1, 8) == entry:sub(8 * i - 13, 8 * i - 6)
  end
  return current
end

local function store()
  -- A voucher outlives its bytes, or they would pass for another client's.
  redis.call('SET', KEYS[1], entry, 'PX', entry:byte(1) == 2 and life + 1000 or life)
  if plain then
    place(plain, ARGV[6], ARGV[7], life)
  end
  for i = 3, last do
    outlive(KEYS[i], life)
  end
end
