package dev.molt.torture.ledger;

import java.io.Serializable;

/**
 * A row of the database, and the value that is cached.
 *
 * @param version goes up by one with every write
 * @param doomed whether a transaction wrote it that is going to roll back
 */
public record Row(int id, long version, boolean doomed) implements Serializable {}
