/** Gives a Spring test a Molt that needs no Redis, and assertions on what it has cached. */
@NullMarked
package dev.molt.test;

import org.jspecify.annotations.NullMarked;
