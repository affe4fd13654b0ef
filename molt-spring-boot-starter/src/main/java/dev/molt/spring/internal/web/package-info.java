/** Turns a refused load into HTTP 503. The application's own handlers come first. */
@NullMarked
package dev.molt.spring.internal.web;

import org.jspecify.annotations.NullMarked;
