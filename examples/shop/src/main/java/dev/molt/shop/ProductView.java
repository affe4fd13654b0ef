package dev.molt.shop;

import java.io.Serializable;

/** What a product page shows. Only {@code RedisCacheManager} needs it to be serializable. */
record ProductView(long id, String name, String category, String description, long priceCents)
    implements Serializable {}
