/**
 * What the command shows and how it ends: reports as text or JSON, progress, and failures with
 * their exit codes. All output passes through here, where it is escaped.
 */
@NullMarked
package dev.molt.cli.terminal;

import org.jspecify.annotations.NullMarked;
