package dev.molt.shop;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.springframework.context.annotation.Profile;

/** Marks a bean that shows what only Molt has. The shop leaves it out unless asked. */
@Retention(RetentionPolicy.RUNTIME)
@Profile("extras")
@interface Extra {}
