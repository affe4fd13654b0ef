/**
 * Works out what a statement reads and writes. The words of its text and the catalogue decide which
 * tables those are, and the parser only narrows that to rows and columns.
 */
@NullMarked
package dev.molt.jdbc.internal.sql;

import org.jspecify.annotations.NullMarked;
