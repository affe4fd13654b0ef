-- Notes that a prefix was cleared and its plain keys are still there. Deleting first lets it write when Redis is full.
-- KEYS: the notes unswept, filled, lasting and shared
-- ARGV: trust, the clear's id, the note's life (ms)
-- Returns {now, and whether each of the other three notes exists}.
redis.call('DEL', KEYS[1])
redis.call('SET', KEYS[1], ARGV[2], 'PX', ARGV[3])
local notes = redis.call('MGET', unpack(KEYS, 2))
return {now, notes[1] and 1 or 0, notes[2] and 1 or 0, notes[3] and 1 or 0}
