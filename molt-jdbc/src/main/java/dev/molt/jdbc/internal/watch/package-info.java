/**
 * The proxies around a DataSource, and what they remember. They tell each load what it has read,
 * and send each transaction's writes when it ends.
 */
@NullMarked
package dev.molt.jdbc.internal.watch;

import org.jspecify.annotations.NullMarked;
