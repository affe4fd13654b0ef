/**
 * What a Spring application can name of Molt: the cache manager, the annotations and the beans that
 * it may supply. An application that only uses Spring's cache annotations needs none of it.
 */
@NullMarked
package dev.molt.spring;

import org.jspecify.annotations.NullMarked;
