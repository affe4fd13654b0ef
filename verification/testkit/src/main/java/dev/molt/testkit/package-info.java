/**
 * Real servers, processes and network faults for Molt's tests, drills and benchmarks. Everything
 * listens on the loopback address only, and ends when it is closed or the JVM exits.
 */
@NullMarked
package dev.molt.testkit;

import org.jspecify.annotations.NullMarked;
