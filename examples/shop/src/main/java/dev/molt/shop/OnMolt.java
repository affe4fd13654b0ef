package dev.molt.shop;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;

/** Leaves a bean out when the shop runs on {@code RedisCacheManager} for a comparison. */
@Retention(RetentionPolicy.RUNTIME)
@ConditionalOnProperty(name = "molt.enabled", matchIfMissing = true)
@interface OnMolt {}
