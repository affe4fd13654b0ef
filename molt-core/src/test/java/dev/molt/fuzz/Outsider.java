package dev.molt.fuzz;

import java.io.Serializable;

/** A class that samples hold, but that their reader does not allow. */
record Outsider(int number) implements Serializable {}
