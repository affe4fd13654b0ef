-- Notes that a prefix was cleared and its plain keys are still there. Deleting first lets it write when Redis is full.
-- KEYS: the notes unswept, filled, lasting, shared and swept
-- ARGV: trust, the clear's id, the note's life (ms)
-- Returns {now, and whether filled, lasting and shared exist}.
redis.call('DEL', KEYS[1], KEYS[5])
redis.call('SET', KEYS[1], ARGV[2], 'PX', ARGV[3])
local notes = redis.call('MGET', unpack(KEYS, 2, 4))
return {now, notes[1] and 1 or 0, notes[2] and 1 or 0, notes[3] and 1 or 0}
