/** Has {@code auto-evict} watch an application's data sources. */
@NullMarked
package dev.molt.spring.internal.sql;

import org.jspecify.annotations.NullMarked;
